"""Names of companies and institutions."""

from functools import cache, cached_property

import numpy as np
import pyarrow as pa
from rapidfuzz.distance import OSA, Indel, JaroWinkler, Prefix

from onefold.attributes import vocabulary
from onefold.attributes.base import AttributeType, Extensible, Topic, plain_words
from onefold.attributes.countries import country_names
from onefold.attributes.designators import Designators, common_designators
from onefold.attributes.legal_forms import LegalForms
from onefold.attributes.scripts import OTHER_SCRIPT, scripts_of
from onefold.attributes.text import SIMILARITY_LEVELS, Texts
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
    any_of,
    codes_of,
    extract,
    in_latin,
    key_of,
    look_up,
    or_else,
    sorted_words,
    substitute,
    words_of,
)
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, Floats, Ints, Mask
from onefold.primitives.column import Column
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    PythonStrings,
    Strings,
    as_python,
    is_among,
    is_beyond_ascii,
    lengths,
    matches,
    only_where,
    pairwise,
    replace,
    replace_where,
    without,
)
from onefold.settings import Synonyms

# Each language costs some time to load, and these name most subsidiaries.
COUNTRY_LANGUAGES = "en", "de", "fr", "es", "it", "pt", "nl", "pl"
# In a word this short, another letter makes another word, as in UK and US.
SHORT_WORD = 3
# A name of this many words is a description, and not a brand with a qualifier.
LONG_NAME = 4


class OrganizationNames(Extensible, Texts):
    levels = (
        exact(0.45, 1e-5),
        Level("legal_form_differs", 0.002, 1e-5, Meaning.SEPARATES),
        Level("designator_differs", 0.001, 1e-5, Meaning.SEPARATES),
        Level("number_differs", 0.005, 5e-4, Meaning.RELATED),
        Level("token_typo", 0.05, 1e-5),
        Level("abbreviation", 0.02, 1e-5),
        Level("acronym", 0.01, 5e-5),
        Level("qualifier_differs", 0.005, 1e-3, Meaning.RELATED),
        Level("qualifier_added", 0.02, 5e-4, Meaning.RELATED),
        Level("brand_differs", 0.003, 1e-3, Meaning.DISTINCT),
        OTHER_SCRIPT,
        *SIMILARITY_LEVELS,
        differs(0.01),
    )

    @cached_property
    def _known_forms(self) -> LegalForms:
        return _legal_forms(self.abbreviations, self.legal_forms)

    @cached_property
    def _name_and_form(self) -> tuple[Strings, Strings]:
        spelled = _shortened(self.cleaned, self.abbreviations)
        return self._known_forms.split(or_else(spelled, self.cleaned))

    @cached_property
    def text(self) -> Strings:
        """The name without its legal form."""
        return self._name_and_form[0]

    @cached_property
    def forms(self) -> Ints:
        return hashes.of_strings(sorted_words(self.text))

    @cached_property
    def _legal_form(self) -> Column:
        return self._known_forms.meanings(self._name_and_form[1])

    @cached_property
    def _scripts(self) -> Ints:
        return scripts_of(self.cleaned)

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

    @cached_property
    def _roles(self) -> tuple[Ints, Ints]:
        """Hashes of a name's roles in its group, such as Holdings, and of its other words."""
        words = words_of(substitute(self.text, _company_roles()))
        is_role = is_among(words.values, _company_roles().values())[words.codes]
        roles, rest = words.keep(is_role), words.keep(~is_role)
        return roles.hash_rows(), np.where(rest.is_present, rest.hash_rows(), NONE)

    def keys(self) -> dict[str, Sets]:
        return {**super().keys(), "acronym": key_of(*self._initials)}

    def compare(self, left: Ints, right: Ints) -> Floats:
        similarity = self.wording.similarity(left, right)
        is_same = self.same(left, right) | equal(self._letters, left, right)
        initials, word = self._acronyms
        counts, shared = self.words.counts, self.words.shared_count(left, right)
        fewer, more = np.sort([counts[left], counts[right]], axis=0)
        is_family = self._first_words.same(left, right)
        is_other_word, is_short, is_abbreviated = self._by_own_words(
            left, right, (shared == more - 1) & (fewer == more)
        )
        designation = _designators().compare(
            self.text,
            left,
            right,
            (shared < fewer) & (more - shared <= 3) & (similarity > 0.2),
        )
        is_abbreviated = is_abbreviated & is_family | designation.is_all
        is_typo = self._has_typo(left, right, similarity, more - shared) & ~is_short
        roles, rest = self._roles
        is_sister = designation.differs & is_family
        has_other_role = equal(rest, left, right) & (roles[left] != roles[right])
        is_sister |= self._has_other_form(
            left,
            right,
            is_same | is_typo | is_abbreviated | is_family & (similarity > 0.8),
        )
        return self.first_of(
            legal_form_differs=is_same & is_sister,
            exact=is_same,
            designator_differs=designation.differs & designation.is_all,
            number_differs=self.number_differs(left, right, similarity)
            | (is_family & unequal(self._series, left, right)),
            token_typo=is_typo & ~is_sister & ~has_other_role,
            abbreviation=is_abbreviated & ~is_sister,
            acronym=((initials[left] == word[right]) & (word[right] >= 0))
            | ((initials[right] == word[left]) & (word[left] >= 0)),
            qualifier_added=is_family & (fewer == 1) & (more < LONG_NAME)
            | has_other_role & (shared == fewer),
            qualifier_differs=is_sister
            | has_other_role
            | is_family & is_other_word
            | self._has_other_ending(
                left, right, is_family & (shared == 1) & (more == LONG_NAME - 1)
            ),
            brand_differs=self._has_other_brand(
                left, right, (fewer == 2) & (shared == 1)
            ),
            other_script=(self._scripts[left] != self._scripts[right])
            & (similarity < 0.4),
            otherwise=self.by_similarity(similarity),
        )

    def _has_other_form(self, left: Ints, right: Ints, is_alike: Mask) -> Mask:
        forms = self._legal_form
        is_other = is_alike & forms.is_present[left] & forms.is_present[right]
        is_other[is_other] = forms.shared_count(left[is_other], right[is_other]) == 0
        return np.asarray(is_other)

    def _has_typo(
        self, left: Ints, right: Ints, similarity: Floats, own_words: Ints
    ) -> Mask:
        """One edit in six or more characters, or one in each of two words in sixteen or more."""
        is_typo = similarity > 0.3
        left, right = left[is_typo], right[is_typo]
        allowed = np.minimum(
            np.digitize(self.longer(left, right), [6, 16]), own_words[is_typo]
        )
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

    def _by_own_words(self, left: Ints, right: Ints, has_one_each: Mask) -> Mask:
        """Three marks for the one word that each name has alone.

        They are whether the words are others, both short, and one the other's abbreviation.
        """
        left, right = left[has_one_each], right[has_one_each]
        totals = self.words.code_sums
        shared = np.bincount(*self.words.shared(left, right), len(left)).astype(
            np.int64
        )
        written = [
            self.words.values.take(totals[side] - shared) for side in (left, right)
        ]
        ours, theirs = (look_up(words, _in_full()) for words in written)
        sizes = np.maximum(lengths(ours), lengths(theirs))
        # A misspelt word was not shortened, as the right one was.
        is_misspelt = (
            is_among(ours, _in_full().values()) | is_among(theirs, _in_full().values())
        ) & (pairwise(OSA.distance, as_python(ours), as_python(theirs)) <= sizes // 6)
        marks = np.zeros((3, len(has_one_each)), np.bool_)
        marks[:, has_one_each] = (
            _are_other_words(as_python(ours), as_python(theirs)),
            sizes <= SHORT_WORD,
            _abbreviates(written[0], theirs)
            | _abbreviates(written[1], ours)
            | is_misspelt,
        )
        return marks


class OrganizationName(AttributeType):
    """Legal forms are kept: Norvik Ltd and Norvik GmbH may be two companies."""

    name = "organization_name"
    is_name = is_detail = True
    options = ("abbreviations", "legal_forms")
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


def _abbreviates(short: Strings, full: Strings) -> Mask:
    """Whether a word is another's start, as in "Logist", or its consonants, as in "Pckg"."""
    pair, sizes = (as_python(short), as_python(full)), lengths(short)
    saved, start = lengths(full) - sizes, pairwise(Prefix.similarity, *pair)
    is_start = (start == sizes) & (sizes > SHORT_WORD) & matches(short, "[^aeiouy]$")
    is_outline = (
        (start > 0)
        & (pairwise(Indel.distance, *pair) == saved)
        & matches(short, r"^\pL[b-df-hj-np-tv-z]{2,}$")
    )
    return np.asarray((is_start | is_outline) & (saved >= 3))


def _latin_name(text: Strings) -> Strings:
    return in_latin(_plain_name(text))


def _shortened(cleaned: Strings, own: Synonyms) -> Strings:
    unspaced = f"({any_of(vocabulary.listed('legal_form_uses', 'unspaced'))})"
    spaced = replace_where(cleaned, is_beyond_ascii(cleaned), unspaced, r" \1 ")
    # "N V" and "S p A" are legal forms written with spaces.
    latin = in_latin(spaced)
    ends_in_letters = matches(latin, r" [a-z] [a-z]$")
    joined = replace_where(
        latin, ends_in_letters, r" (\pL) (\pL)(?: (\pL))?(?: (\pL))?$", r" \1\2\3\4"
    )
    return substitute(joined, _short_forms(own))


def _as_in_a_name(words: Strings) -> Strings:
    return _shortened(_plain_name(words), ())


@cache
def _short_forms(own: Synonyms) -> dict[str, str]:
    known = vocabulary.keys_by_word(vocabulary.table("company_words"), _latin_name)
    return vocabulary.extended(known, own, _latin_name)


@cache
def _in_full() -> dict[str, str]:
    """For each abbreviation, the first word that it stands for."""
    entries = [each for each in vocabulary.table("company_words") if each[0].isalpha()]
    words = vocabulary.spelled((each[1] for each in entries), _latin_name)
    return dict(zip((each[0] for each in entries), words, strict=True))


@cache
def _legal_forms(abbreviations: Synonyms, own: Synonyms) -> LegalForms:
    return LegalForms(lambda terms: _shortened(_plain_name(terms), abbreviations), own)


@cache
def _company_roles() -> dict[str, str]:
    return vocabulary.keys_by_word(vocabulary.table("company_roles"), _as_in_a_name)


@cache
def _designators() -> Designators:
    """The common ones, and countries and continents, spelled as in a name."""
    common = common_designators()
    codes = vocabulary.keys_by_word(country_names(*COUNTRY_LANGUAGES), _as_in_a_name)
    kinds = {
        code: "regions" if code.isdigit() else "countries" for code in codes.values()
    }
    return Designators(codes | dict(common.usual), kinds | dict(common.kinds))
