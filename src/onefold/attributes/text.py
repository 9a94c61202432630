"""Free text, such as titles and product names."""

from functools import cached_property
from string import digits

import numpy as np

from onefold.attributes.base import AttributeType, plain_words
from onefold.comparing.comparison import (
    Comparison,
    Level,
    Meaning,
    differs,
    equal,
    exact,
    graded,
)
from onefold.comparing.words import (
    ends,
    in_latin,
    or_else,
    rarest,
    words_of,
)
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.column import Column
from onefold.primitives.counts import Counts
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    Strings,
    is_beyond_ascii,
    replace,
    replace_where,
    without,
)

KEY_WORDS = 6
SIMILARITY_LEVELS = graded(
    similar_95=(0.08, 1e-5),
    similar_85=(0.08, 2e-5),
    similar_75=(0.08, 5e-5),
    similar_65=(0.07, 1e-4),
    similar_55=(0.06, 3e-4),
    similar_45=(0.05, 8e-4),
    similar_35=(0.04, 2e-3),
    similar_25=(0.025, 6e-3),
    similar_15=(0.015, 3e-2),
)
DISSIMILARITY_MARKS = np.linspace(0.05, 0.95, 10).tolist()


class Texts(Comparison):
    levels = (
        exact(0.45, 1e-5),
        Level("number_differs", 0.01, 5e-4, Meaning.APART),
        *SIMILARITY_LEVELS,
        differs(0.01),
    )

    @cached_property
    def text(self) -> Strings:
        # "KX-TG/9" and "KXTG9" are one model number.
        codes_joined = replace(
            in_latin(self.cleaned), r"([\pL\pN])[-/.]([\pL\pN])", r"\1\2"
        )
        return or_else(plain_words(codes_joined, keeping="+#"), self.cleaned)

    @cached_property
    def words(self) -> Column:
        return words_of(
            replace_where(
                self.text, is_beyond_ascii(self.text), r"(\p{Han}{2})", r"\1 "
            )
        )

    @property
    def worded(self) -> Strings:
        return self.text

    @cached_property
    def numbers(self) -> Column:
        return words_of(plain_words(replace(self.text, r"\D+0*", " ")))

    @cached_property
    def _without_digits(self) -> Ints:
        return hashes.of_strings(without(self.text, digits))

    @cached_property
    def word_holders(self) -> Counts:
        return self.words.count_holders()

    def keys(self) -> dict[str, Sets]:
        return {
            "rare_word": rarest(self.words, self.word_holders, KEY_WORDS),
            "ends": ends(without(self.text, " "), 6),
        }

    def compare(self, left: Ints, right: Ints) -> Floats:
        similarity = self.wording.similarity(left, right)
        return self.first_of(
            exact=self.same(left, right),
            number_differs=self.number_differs(left, right, similarity),
            otherwise=self.by_similarity(similarity),
        )

    def by_similarity(self, similarity: Floats) -> Floats:
        return self.on_scale(1 - similarity, DISSIMILARITY_MARKS)

    def number_differs(self, left: Ints, right: Ints, similarity: Floats) -> Mask:
        """Alike, but with no number in common, or with one in place of another."""
        ours, theirs = self.numbers.counts[left], self.numbers.counts[right]
        shared = self.numbers.shared_count(left, right)
        lacks_one = shared < np.minimum(ours, theirs)
        is_alike = (similarity > 0.5) | equal(self._without_digits, left, right)
        return np.asarray(is_alike & lacks_one & ((shared == 0) | (ours == theirs)))


class Text(AttributeType):
    """Punctuation is kept, since it can be all that tells "C++" from "C#"."""

    name = "text"
    comparison = Texts
    longest = None
