"""Names of towns, districts and other places."""

import numpy as np

from onefold.attributes.base import PLACEHOLDERS, AttributeType, Topic, plain_words
from onefold.attributes.text import Texts
from onefold.comparing.comparison import Level, differs, exact
from onefold.comparing.words import rarest
from onefold.primitives.arrays import Floats, Ints
from onefold.primitives.sets import Sets
from onefold.primitives.strings import Strings


class Localities(Texts):
    levels = (
        exact(0.75, 1e-2),
        Level("typo", 0.05, 5e-4),
        Level("part_of", 0.04, 1e-3),
        Level("similar", 0.03, 5e-3),
        differs(0.13),
    )

    def keys(self) -> dict[str, Sets]:
        return {"rare_word": rarest(self.words, self.word_holders, 2)}

    def compare(self, left: Ints, right: Ints) -> Floats:
        edits, counts = self.edits(left, right, 2), self.words.counts
        fewer = np.minimum(counts[left], counts[right])
        return self.first_of(
            exact=self.same(left, right),
            typo=self.is_typo(left, right, edits),
            part_of=self.words.shared_count(left, right) == fewer,
            similar=self.wording.similarity(left, right) > 0.35,
        )


class Locality(AttributeType):
    name = "locality"
    placeholders = PLACEHOLDERS - {"nan"}
    comparison = Localities
    topic = Topic.WIDER_PLACE
    shared_by_relatives = 0.95

    def read(self, text: Strings) -> Strings:
        return plain_words(text)
