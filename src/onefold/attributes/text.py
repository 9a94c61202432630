"""Free text, such as titles and product names."""

from functools import cached_property
from string import digits

import numpy as np

from onefold.attributes.base import AttributeType, plain_words
from onefold.comparing.alignment import align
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
    substitute,
    words_of,
)
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.column import Column
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    Strings,
    is_beyond_ascii,
    matches,
    replace,
    replace_where,
    without,
)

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
OTHER_WORD_LEVELS = tuple(
    Level(f"word_differs_{mark}", 0.005, u, Meaning.APART)
    for mark, u in {90: 2e-5, 75: 5e-5, 60: 2e-4, 45: 5e-4, 30: 2e-3}.items()
)
OTHER_WORD_MARKS = np.linspace(0.1, 0.7, len(OTHER_WORD_LEVELS))
ADDED_WORD_LEVELS = tuple(
    Level(f"words_added_{mark}", m, u, Meaning.EXTENDED)
    for mark, m, u in ((90, 0.16, 3e-5), (70, 0.04, 1e-4), (50, 0.01, 3e-4))
)
ADDED_WORD_MARKS = np.linspace(0.1, 0.5, len(ADDED_WORD_LEVELS))
MOST_ADDED_WORDS = 3
LEAST_ALIGNED_SIMILARITY = 0.25
MOST_TEXTS_WITH_A_CODE = 4
# I, V and X are as often a word or a letter.
ROMAN_NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8"}


class Texts(Comparison):
    """What all comparisons of several words share."""

    key_word_count = 6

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
        return hashes.of_strings(without(self.text, digits + " "))

    def keys(self) -> dict[str, Sets]:
        return {"ends": ends(without(self.text, " "), 6)}

    def by_similarity(self, similarity: Floats) -> Floats:
        return self.on_scale(1 - similarity, DISSIMILARITY_MARKS)

    def number_differs(self, left: Ints, right: Ints, similarity: Floats) -> Mask:
        """Alike but with one number in place of another, or equal but for a number."""
        ours, theirs = self.numbers.counts[left], self.numbers.counts[right]
        shared = self.numbers.shared_count(left, right)
        is_replaced = (shared < np.minimum(ours, theirs)) & (
            (shared == 0) | (ours == theirs)
        )
        return np.where(
            equal(self._without_digits, left, right),
            shared < np.maximum(ours, theirs),
            is_replaced & (similarity > 0.5),
        )


class FreeTexts(Texts):
    """Another word in place of one is how variants differ: a size, a colour, a model."""

    levels = (
        exact(0.3, 1e-5),
        Level("number_differs", 0.01, 5e-4, Meaning.APART),
        Level("token_typo", 0.06, 1e-5),
        *OTHER_WORD_LEVELS,
        *ADDED_WORD_LEVELS,
        *SIMILARITY_LEVELS,
        differs(0.01),
    )

    @cached_property
    def text(self) -> Strings:
        return substitute(super().text, ROMAN_NUMERALS)

    @property
    def free_words(self) -> Column:
        return self.words

    @cached_property
    def _rare_codes(self) -> Column:
        """A model number that few texts have says more than its trigrams do."""
        words = self.words.values
        counts = self.word_rarity.counts[hashes.of_strings(words)]
        is_code = matches(words, r"^.{5}") & matches(words, r"\d.*\d")
        return self.words.keep(
            (is_code & (counts <= MOST_TEXTS_WITH_A_CODE))[self.words.codes]
        )

    def compare(self, left: Ints, right: Ints) -> Floats:
        similarity = self.wording.similarity(left, right)
        near = np.flatnonzero(similarity > LEAST_ALIGNED_SIMILARITY)
        is_typo, has_other_word = np.zeros((2, len(left)), np.bool_)
        is_typo[near], has_other_word[near] = align(
            self.words, self.word_rarity, left[near], right[near]
        )
        coded = near[self._rare_codes.shared_count(left[near], right[near]) > 0]
        similarity[coded] = (1 + similarity[coded]) / 2
        numbers = [self.number_of(level.name) for level in OTHER_WORD_LEVELS]
        as_variants = np.interp(1 - similarity, OTHER_WORD_MARKS, numbers)
        return self.first_of(
            exact=self.same(left, right),
            number_differs=self.number_differs(left, right, similarity),
            token_typo=is_typo,
            otherwise=np.where(
                has_other_word, as_variants, self._by_wording(left, right, similarity)
            ),
        )

    def _by_wording(self, left: Ints, right: Ints, similarity: Floats) -> Floats:
        """A few more words are how a sequel or an accessory differs."""
        fewer, more = np.sort(self.words.counts[[left, right]], axis=0)
        is_extended = (
            (more > fewer) & (more <= fewer + MOST_ADDED_WORDS) & (similarity > 0.4)
        )
        shared = self.words.shared_count(left[is_extended], right[is_extended])
        is_extended[is_extended] = shared == fewer[is_extended]
        numbers = [self.number_of(level.name) for level in ADDED_WORD_LEVELS]
        extended = np.interp(1 - similarity, ADDED_WORD_MARKS, numbers)
        return np.where(is_extended, extended, self.by_similarity(similarity))


class Text(AttributeType):
    """Punctuation is kept, since it can be all that tells "C++" from "C#"."""

    name = "text"
    is_name = is_plain = is_detail = True
    comparison = FreeTexts
    longest = None
