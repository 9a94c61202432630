"""Names of towns, districts and other places."""

from functools import cache, cached_property

import numpy as np

from onefold.attributes import vocabulary
from onefold.attributes.base import (
    PLACEHOLDERS,
    AttributeType,
    Extensible,
    Topic,
    plain_words,
)
from onefold.attributes.designators import common_designators
from onefold.attributes.scripts import OTHER_SCRIPT, scripts_of
from onefold.attributes.text import Texts
from onefold.comparing.comparison import Level, Meaning, differs, exact
from onefold.comparing.words import in_latin, or_else, substitute
from onefold.primitives.arrays import Floats, Ints
from onefold.primitives.sets import Sets
from onefold.primitives.strings import Strings
from onefold.settings import Synonyms


class Localities(Extensible, Texts):
    key_word_count = 2
    levels = (
        exact(0.75, 1e-2),
        Level("designator_differs", 0.002, 1e-4, Meaning.DISTINCT),
        Level("typo", 0.05, 5e-4),
        Level("part_of", 0.04, 1e-3),
        Level("similar", 0.03, 5e-3, Meaning.APART),
        OTHER_SCRIPT,
        differs(0.13),
    )

    @cached_property
    def text(self) -> Strings:
        usual = substitute(
            plain_words(in_latin(self.cleaned)), _usual_words(self.abbreviations)
        )
        return or_else(usual, self.cleaned)

    @cached_property
    def _scripts(self) -> Ints:
        return scripts_of(self.cleaned)

    def keys(self) -> dict[str, Sets]:
        return {}

    def compare(self, left: Ints, right: Ints) -> Floats:
        edits, counts = self.edits(left, right, 2), self.words.counts
        fewer = np.minimum(counts[left], counts[right])
        shared = self.words.shared_count(left, right)
        similarity = self.wording.similarity(left, right)
        designation = common_designators().compare(
            self.text, left, right, similarity > 0.2
        )
        return self.first_of(
            exact=self.same(left, right),
            designator_differs=designation.differs & designation.is_all,
            typo=self.is_typo(left, right, edits),
            part_of=shared == fewer,
            similar=similarity > 0.35,
            other_script=self._scripts[left] != self._scripts[right],
        )


class Locality(AttributeType):
    name = "locality"
    placeholders = PLACEHOLDERS - {"nan"}
    is_detail = True
    options = ("abbreviations",)
    comparison = Localities
    topic = Topic.WIDER_PLACE
    shared_by_relatives = 0.95

    def read(self, text: Strings) -> Strings:
        return plain_words(text)


@cache
def _usual_words(own: Synonyms) -> dict[str, str]:
    return vocabulary.extended(
        vocabulary.keys_by_word(vocabulary.table("place_words")), own
    )
