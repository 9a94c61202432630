"""Names of companies and institutions."""

from functools import cache, cached_property

import numpy as np
import pyarrow as pa
from cleanco.termdata import terms_by_type
from rapidfuzz.distance import JaroWinkler

from onefold.attributes.base import AttributeType, Topic, plain_words
from onefold.attributes.text import SIMILARITY_LEVELS, Texts
from onefold.attributes.typography import caseless
from onefold.comparing.comparison import (
    Comparison,
    Level,
    Meaning,
    differs,
    equal,
    exact,
    unequal,
)
from onefold.comparing.words import (
    codes_of,
    extract,
    in_latin,
    key_of,
    or_else,
    sorted_words,
    substitute,
)
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    PythonStrings,
    Strings,
    as_python,
    matches,
    only_where,
    pairwise,
    replace,
    without,
)

SHORT_FORMS = {
    **dict.fromkeys(["the", "and", "of", "for", "at"], ""),
    **{"incorporated": "inc", "corporation": "corp", "company": "co", "limited": "ltd"},
    **{"international": "intl", "national": "natl", "association": "assn"},
    **{"university": "univ", "institute": "inst", "department": "dept", "saint": "st"},
    **{"center": "ctr", "centre": "ctr", "brothers": "bros", "manufacturing": "mfg"},
    **{"laboratories": "lab", "laboratory": "lab", "labs": "lab", "services": "svcs"},
    **{"ii": "2", "iii": "3", "iv": "4", "vii": "7", "viii": "8", "ix": "9"},
    **{"technologies": "tech", "technology": "tech", "management": "mgmt"},
}
# A name of this many words is a description, and not a brand with a qualifier.
LONG_NAME = 4


class OrganizationNames(Texts):
    levels = (
        exact(0.45, 1e-5),
        Level("legal_form_differs", 0.02, 1e-5),
        Level("number_differs", 0.005, 5e-4, Meaning.RELATED),
        Level("token_typo", 0.05, 1e-5),
        Level("acronym", 0.01, 5e-5),
        Level("qualifier_differs", 0.005, 1e-3, Meaning.RELATED),
        Level("qualifier_added", 0.02, 5e-4, Meaning.RELATED),
        Level("brand_differs", 0.003, 1e-3, Meaning.DISTINCT),
        *SIMILARITY_LEVELS,
        differs(0.01),
    )

    @cached_property
    def _full_text(self) -> Strings:
        # "N V" and "S p A" are legal forms written with spaces.
        joined = replace(
            in_latin(self.cleaned), r" (\pL) (\pL)(?: (\pL))?$", r" \1\2\3"
        )
        return or_else(substitute(joined, SHORT_FORMS), self.cleaned)

    @cached_property
    def text(self) -> Strings:
        """The name without its legal form."""
        bare = replace(self._full_text, rf"( ({_legal_forms()}))+$")
        return replace(bare, r"^(ooo|oao|zao|pao|pt|uab) | (gmbh|ltd|inc|llc|bv|nv)\b")

    @cached_property
    def forms(self) -> Ints:
        return hashes.of_strings(sorted_words(self.text))

    @cached_property
    def _legal_form(self) -> Ints:
        return codes_of(extract(self._full_text, rf" ({_legal_forms()})$"))

    @cached_property
    def _initials(self) -> tuple[Strings, Strings]:
        """The initials of a name of several words, and a name that is one short word."""
        initials = replace(self.text, r"(\S)\S* ?", r"\1")
        return (
            only_where(initials, matches(self.text, " .* ")),
            only_where(self.text, matches(self.text, r"^\pL{3,6}$")),
        )

    @cached_property
    def _acronyms(self) -> Ints:
        return codes_of(pa.concat_arrays(self._initials)).reshape(2, -1)

    @cached_property
    def _first_words(self) -> Comparison:
        return Comparison(replace(self.text, " .*"))

    @cached_property
    def _last_words(self) -> Ints:
        return hashes.of_strings(replace(self.text, ".* "))

    @cached_property
    def _series(self) -> Ints:
        """The B of "Norvik Fund B", which counts as a number would."""
        return codes_of(extract(self.text, " ([a-z])$"))

    @cached_property
    def _letters(self) -> Ints:
        return hashes.of_strings(without(self.text, " "))

    def keys(self) -> dict[str, Sets]:
        return {**super().keys(), "acronym": key_of(*self._initials)}

    def compare(self, left: Ints, right: Ints) -> Floats:
        similarity = self.wording.similarity(left, right)
        is_same = self.same(left, right) | equal(self._letters, left, right)
        initials, word = self._acronyms
        counts, shared = self.words.counts, self.words.shared_count(left, right)
        fewer, more = np.sort([counts[left], counts[right]], axis=0)
        is_family = self._first_words.same(left, right)
        is_typo = self._has_typo(left, right, similarity)
        return self.first_of(
            legal_form_differs=is_same & unequal(self._legal_form, left, right),
            exact=is_same,
            number_differs=self.number_differs(left, right, similarity)
            | (is_family & unequal(self._series, left, right)),
            token_typo=is_typo,
            acronym=((initials[left] == word[right]) & (word[right] >= 0))
            | ((initials[right] == word[left]) & (word[left] >= 0)),
            qualifier_added=is_family & (fewer == 1) & (more < LONG_NAME),
            qualifier_differs=self._has_other_word(
                left, right, is_family & (shared == more - 1) & (fewer == more)
            )
            | self._has_other_ending(
                left, right, is_family & (shared == 1) & (more == LONG_NAME - 1)
            ),
            brand_differs=self._has_other_brand(
                left, right, (fewer == 2) & (shared == 1)
            ),
            otherwise=self.by_similarity(similarity),
        )

    def _has_typo(self, left: Ints, right: Ints, similarity: Floats) -> Mask:
        """One edit in six or more characters, or two in sixteen or more."""
        is_typo = similarity > 0.3
        left, right = left[is_typo], right[is_typo]
        allowed = np.digitize(self.longer(left, right), [6, 16])
        is_typo[is_typo] = self.edits(left, right, 2) <= allowed
        return is_typo

    def _has_other_brand(self, left: Ints, right: Ints, shares_one: Mask) -> Mask:
        """Whether only a closing word is shared, as in "Norvik Europe" and "Odel Europe"."""
        is_other = shares_one & equal(self._last_words, left, right)
        brands = self._first_words.strings
        is_other[is_other] = _are_other_words(
            brands[left[is_other]], brands[right[is_other]]
        )
        return is_other

    def _has_other_ending(self, left: Ints, right: Ints, shares_brand: Mask) -> Mask:
        """As in "Norvik Marine Supply" and "Norvik Dental Care"."""
        ours, theirs = (
            as_python(replace(self.text.take(side[shares_brand]), r"^\S+ ?"))
            for side in (left, right)
        )
        is_other = shares_brand.copy()
        is_other[shares_brand] = _are_other_words(ours, theirs)
        return is_other

    def _has_other_word(self, left: Ints, right: Ints, has_one_each: Mask) -> Mask:
        """Whether the one word that each name has alone is no spelling of the other."""
        left, right = left[has_one_each], right[has_one_each]
        totals = self.words.code_sums
        shared = np.bincount(*self.words.shared(left, right), len(left)).astype(
            np.int64
        )
        vocabulary = self.words.values.to_numpy(zero_copy_only=False)
        ours, theirs = (vocabulary[totals[side] - shared] for side in (left, right))
        is_other = has_one_each.copy()
        is_other[has_one_each] = _are_other_words(ours, theirs)
        return is_other


class OrganizationName(AttributeType):
    """Legal forms are kept: Norvik Ltd and Norvik GmbH may be two companies."""

    name = "organization_name"
    comparison = OrganizationNames
    topic = Topic.NAME
    shared_by_relatives = 0.7

    def read(self, text: Strings) -> Strings:
        return _plain_name(text)


def _are_other_words(ours: PythonStrings, theirs: PythonStrings) -> Mask:
    return pairwise(JaroWinkler.similarity, ours, theirs) < 0.85


def _plain_name(text: Strings) -> Strings:
    """Dots go from "B.V.", but still part it from a word that follows."""
    undotted = replace(replace(text, r"\.(\pL\pL)", r". \1"), r"\b(\pL)\.", r"\1")
    return plain_words(replace(undotted, "&", " and "), keeping="+")


@cache
def _legal_forms() -> str:
    """A pattern for the legal forms of many countries, as they are once cleaned."""
    terms = pa.array([term for terms in terms_by_type.values() for term in terms])
    plain = substitute(in_latin(_plain_name(caseless(terms))), SHORT_FORMS).to_pylist()
    return "|".join(sorted(set(filter(None, plain))))
