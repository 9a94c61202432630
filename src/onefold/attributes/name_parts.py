"""Given and family names."""

import dataclasses
from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from onefold.attributes.base import (
    PLACEHOLDERS,
    AttributeType,
    Extensible,
    Topic,
    plain_words,
)
from onefold.attributes.scripts import HAN, HANGUL, OTHER_SCRIPT, scripts_of, simplified
from onefold.attributes.short_names import full_names_of, stems_of
from onefold.attributes.titles import Titles
from onefold.attributes.transliteration import Likeness
from onefold.comparing.comparison import (
    Comparison,
    Level,
    Meaning,
    differs,
    equal,
    exact,
    unequal,
)
from onefold.comparing.words import codes_of, in_latin, key_of, sounds
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.column import Column
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    Strings,
    as_python,
    contains,
    matches,
    replace,
    replace_where,
    without,
)

TITLE_LEVELS = (
    Level("generation_differs", 1e-5, 1e-5, Meaning.SEPARATES),
    Level("title_differs", 1e-4, 1e-5, Meaning.SEPARATES),
)


class Names(Extensible):
    """What all names share: titles are no part of them, and any script may be met."""

    @cached_property
    def titles(self) -> Titles:
        return Titles(self.cleaned)

    @cached_property
    def in_own_script(self) -> Strings:
        return simplified(self.titles.untitled)

    @cached_property
    def text(self) -> Strings:
        return in_latin(self.in_own_script)

    @cached_property
    def scripts(self) -> Ints:
        return scripts_of(self.in_own_script)

    @cached_property
    def numbers(self) -> Ints:
        """The digits of a name such as "Guest 12", which are no typo for others."""
        return codes_of(replace(self.text, r"\D+"))

    def compare(self, left: Ints, right: Ints) -> Floats:
        levels = self.by_spelling(left, right)
        unread = np.flatnonzero(
            unequal(self.scripts, left, right)
            & (levels > self.number_of("transliteration"))
        )
        if len(unread):
            likeness = Likeness.of(
                self.in_own_script, self.scripts, left[unread], right[unread]
            )
            is_better = likeness.agrees | (levels[unread] >= self.number_of("similar"))
            levels[unread[is_better]] = self.across_scripts(likeness)[is_better]
        is_close = levels <= self.number_of("similar")
        return self.first_of(
            generation_differs=self.titles.differ_in_generation(left, right, is_close),
            title_differs=self.titles.differ_in_sex(left, right, is_close),
            otherwise=levels,
        )

    def by_spelling(self, left: Ints, right: Ints) -> Floats:
        raise NotImplementedError

    def across_scripts(self, likeness: Likeness) -> Floats:
        return self.first_of(
            transliteration=likeness.agrees,
            other_script=~likeness.differs,
        )

    def are_syllabic(self, left: Ints, right: Ints) -> Mask:
        """Whether each character of both is a syllable, so that one more is no typo."""
        is_syllabic = np.isin(self.scripts, [HAN, HANGUL])
        return np.asarray(is_syllabic[left] & is_syllabic[right])


class NameParts(Names):
    @cached_property
    def forms(self) -> Ints:
        return hashes.of_strings(without(self.text, " "))

    @cached_property
    def _sounds(self) -> Sets:
        return key_of(sounds(self.text))

    @cached_property
    def _initials(self) -> Sets:
        return key_of(pc.utf8_slice_codeunits(self.text, 0, 1))

    def keys(self) -> dict[str, Sets]:
        return {"sound": self._sounds}

    def by_spelling(self, left: Ints, right: Ints) -> Floats:
        most = 2 * self.longer(left, right) // 5
        edits = self.edits(left, right, most)
        has_one_initial = equal(self._initials.first, left, right)
        shorter = self.shorter(left, right)
        # Mary Ann is Mary, but only like Mary Jo.
        shared = self.words.shared_count(left, right)
        return self.first_of(
            otherwise=None,
            exact=self.same(left, right),
            differs=unequal(self.numbers, left, right) | self.are_syllabic(left, right),
            initial=has_one_initial
            & ((shorter == 1) | self._are_initials(left, right)),
            **self.variants(left, right),
            typo=self.is_typo(left, right, edits),
            shared_word=shared == self.words.counts[[left, right]].min(axis=0),
            short_form=has_one_initial & self.is_extension(left, right, edits),
            similar=equal(self._sounds.first, left, right)
            | (edits <= most)
            | (shared > 0)
            | self.may_be_short(left, right),
        )

    def _are_initials(self, left: Ints, right: Ints) -> Mask:
        """As "JP" and "J. P." are for "Jean Paul"."""
        initials, letters = self._all_initials, self.forms
        return np.asarray(
            (initials[left] == letters[right]) | (initials[right] == letters[left])
        )

    @cached_property
    def _all_initials(self) -> Ints:
        has_several = contains(self.text, " ")
        return codes_of(replace_where(self.text, has_several, r"(\S)\S* ?", r"\1"))

    def may_be_short(self, left: Ints, right: Ints) -> Mask:
        return np.zeros(len(left), np.bool_)

    def variants(self, left: Ints, right: Ints) -> dict[str, Mask]:
        return {}


class FamilyNames(NameParts):
    levels = (
        exact(0.8, 1e-3),
        *TITLE_LEVELS,
        Level("swapped", 0.01, 1e-4),
        Level("initial", 0.005, 5e-4),
        Level("typo", 0.08, 3e-4),
        Level("transliteration", 0.005, 2e-5),
        Level("shared_word", 0.02, 1e-4),
        Level("short_form", 0.01, 5e-4),
        Level("similar", 0.02, 3e-3, Meaning.APART),
        OTHER_SCRIPT,
        differs(0.05),
    )

    def across_scripts(self, likeness: Likeness) -> Floats:
        """Chang, Cheung and Teo are all spellings of one character."""
        differs = likeness.differs & ~likeness.is_by_pinyin
        return super().across_scripts(dataclasses.replace(likeness, differs=differs))


class GivenNames(NameParts):
    levels = (
        exact(0.75, 5e-3),
        *TITLE_LEVELS,
        Level("swapped", 0.01, 1e-4),
        Level("initial", 0.03, 2e-3),
        Level("nickname", 0.06, 2e-3),
        Level("typo", 0.07, 2e-3),
        Level("transliteration", 0.005, 1e-4),
        Level("shared_word", 0.03, 5e-4),
        Level("short_form", 0.02, 2e-3),
        Level("similar", 0.015, 1e-2, Meaning.APART),
        Level("ending_differs", 0.002, 5e-4, Meaning.DISTINCT),
        OTHER_SCRIPT,
        differs(0.015),
    )

    @cached_property
    def _full_names(self) -> Column:
        return full_names_of(self.text, self.nicknames)

    @cached_property
    def _masculine_forms(self) -> tuple[Ints, Mask]:
        """One code for Mario and Maria, or Daniel and Daniela, and which ends in "a"."""
        stems = replace(self.text, "^(.{3,})[ao]$", r"\1")
        # Petrova is often written Petrov abroad, and a word of a whole name may be either.
        is_feminine = matches(self.text, "a$") & ~matches(self.text, "[oe]va$")
        return codes_of(stems), is_feminine

    @cached_property
    def _stems(self) -> NDArray[np.str_]:
        return as_python(stems_of(self.text).fill_null("")).astype(np.str_)

    def keys(self) -> dict[str, Sets]:
        return {"initial": self._initials}

    def variants(self, left: Ints, right: Ints) -> dict[str, Mask]:
        masculine, is_feminine = self._masculine_forms
        return {
            "nickname": self._full_names.shared_count(left, right) > 0,
            "ending_differs": equal(masculine, left, right)
            & (is_feminine[left] != is_feminine[right]),
        }

    def may_be_short(self, left: Ints, right: Ints) -> Mask:
        """Whether one looks like a diminutive of the other, though no list has it."""
        may_be = np.zeros(len(left), np.bool_)
        has_stem = self._stems != ""
        for short, full in (left, right), (right, left):
            pairs = np.flatnonzero(has_stem[short])
            names = self.strings[full[pairs]].astype(np.str_)
            may_be[pairs] |= np.strings.startswith(names, self._stems[short[pairs]])
        return may_be


class Name(AttributeType):
    topic = Topic.NAME

    def read(self, text: Strings) -> Strings:
        return plain_words(text)


class GivenName(Name):
    name = "given_name"
    is_name = is_personal = True
    placeholders = PLACEHOLDERS - {"na", "nan", "nat", "nil"}
    options = ("nicknames",)
    comparison = GivenNames
    shared_by_relatives = 0.01


class FamilyName(Name):
    name = "family_name"
    placeholders = GivenName.placeholders - {"null", "missing"}
    comparison = FamilyNames
    shared_by_relatives = 0.8


def name_parts(
    comparisons: Mapping[str, Comparison], columns: Mapping[str, Column]
) -> dict[str, Ints]:
    """The given and the family name, if there are both, with a hash for each row."""
    found = {}
    for kind in (GivenNames, FamilyNames):
        names = [name for name, each in comparisons.items() if isinstance(each, kind)]
        if not names:
            return {}
        texts = hashes.of_strings(comparisons[names[0]].text)
        found[names[0]] = columns[names[0]].mapped(texts).first
    return found
