"""People's names, whole and in parts."""

from functools import cache, cached_property
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from nicknames import NickNamer

from onefold.arrays import Floats, Ints, Mask, as_ints, encode
from onefold.attributes.base import PLACEHOLDERS, AttributeType, Topic, plain_words
from onefold.column import Column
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
    sounds,
    substitute,
    without_spaces,
    words_of,
)
from onefold.strings import Strings, replace

TITLES = r"^((mr|mrs|ms|miss|mx|dr|prof|rev|sir|dame) )+|( (phd|md|esq))+$"
GENERATIONS = "jr|sr|ii|iii|iv"
GENERATION_SPELLINGS = {"jnr": "jr", "junior": "jr", "snr": "sr", "senior": "sr"}
GENERATION_DIFFERS = Level("generation_differs", 1e-5, 1e-3, Meaning.CONTRADICTS)


class Names(Comparison):
    """What all names share: titles do not count, and generations contradict."""

    @cached_property
    def _untitled(self) -> Strings:
        return replace(substitute(in_latin(self.cleaned), GENERATION_SPELLINGS), TITLES)

    @cached_property
    def text(self) -> Strings:
        return or_else(replace(self._untitled, rf" ({GENERATIONS})\b"), self.cleaned)

    @cached_property
    def letters(self) -> Ints:
        return encode(without_spaces(self.text))

    @cached_property
    def generations(self) -> Ints:
        suffix = extract(self._untitled, rf" ({GENERATIONS})\b")
        return codes_of(replace(suffix, "^ii$", "jr"))

    @cached_property
    def words(self) -> Column:
        return words_of(self.text)


class NameParts(Names):
    @cached_property
    def forms(self) -> Ints:
        return self.letters

    @cached_property
    def _sounds(self) -> Column:
        return key_of(sounds(self.text))

    @cached_property
    def _initials(self) -> Column:
        return key_of(pc.utf8_slice_codeunits(self.text, 0, 1))

    def keys(self) -> dict[str, Column]:
        return {"sound": self._sounds}

    def compare(self, left: Ints, right: Ints) -> Floats:
        edits = self.edits(left, right)
        has_one_initial = equal(self._initials.first, left, right)
        shorter = self.shorter(left, right)
        return self.first_of(
            otherwise=None,
            generation_differs=unequal(self.generations, left, right),
            exact=self.same(left, right),
            initial=has_one_initial & (shorter == 1),
            **self.variants(left, right),
            typo=self.is_typo(left, right, edits),
            shared_word=self.words.shared_count(left, right) > 0,
            short_form=has_one_initial & self.is_extension(left, right, edits),
            similar=equal(self._sounds.first, left, right)
            | (edits <= 0.4 * self.longer(left, right)),
        )

    def variants(self, left: Ints, right: Ints) -> dict[str, Mask]:
        return {}


class FamilyNames(NameParts):
    levels = (
        exact(0.8, 1e-3),
        GENERATION_DIFFERS,
        Level("swapped", 0.01, 1e-4),
        Level("initial", 0.005, 5e-4),
        Level("typo", 0.08, 3e-4),
        Level("shared_word", 0.02, 1e-4),
        Level("short_form", 0.01, 5e-4),
        Level("similar", 0.02, 3e-3, Meaning.APART),
        differs(0.05),
    )


class GivenNames(NameParts):
    levels = (
        exact(0.75, 5e-3),
        GENERATION_DIFFERS,
        Level("swapped", 0.01, 1e-4),
        Level("initial", 0.03, 2e-3),
        Level("nickname", 0.06, 2e-3),
        Level("typo", 0.07, 2e-3),
        Level("shared_word", 0.03, 5e-4),
        Level("short_form", 0.02, 2e-3),
        Level("similar", 0.015, 1e-2, Meaning.APART),
        differs(0.015),
    )

    @cached_property
    def _full_names(self) -> Column:
        """Each name with the names that it may be short for."""
        namer = _nick_namer()
        lists = [[name, *sorted(namer.canonicals_of(name))] for name in self.strings]
        return Column.from_lists(pa.array(lists, pa.list_(pa.string())))

    def keys(self) -> dict[str, Column]:
        return {"initial": self._initials}

    def variants(self, left: Ints, right: Ints) -> dict[str, Mask]:
        return {"nickname": self._full_names.shared_count(left, right) > 0}


class FullNames(Names):
    levels = (
        exact(0.65, 2e-5),
        GENERATION_DIFFERS,
        Level("middle_name_differs", 0.005, 2e-5, Meaning.APART),
        Level("middle_name_added", 0.08, 1e-5),
        Level("nickname", 0.06, 2e-5),
        Level("token_typo", 0.1, 3e-5),
        Level("initial", 0.04, 1e-4),
        Level("part_of", 0.02, 3e-4),
        Level("similar", 0.02, 3e-4, Meaning.APART),
        Level("given_name_differs", 0.005, 2e-3, Meaning.RELATED),
        Level("family_name_differs", 0.015, 5e-3, Meaning.APART),
        differs(0.005),
    )

    @cached_property
    def forms(self) -> Ints:
        return encode(sorted_words(self.text))

    @cached_property
    def _outer_words(self) -> tuple[Strings, Strings]:
        return replace(self.text, " .*"), replace(self.text, ".* ")

    @cached_property
    def _parts(self) -> tuple[GivenNames, Ints, Ints]:
        """A comparison of single names, and the first and last of each full name."""
        encoded = pa.concat_arrays(self._outer_words).dictionary_encode()
        first, last = as_ints(encoded.indices).reshape(2, -1)
        return GivenNames(encoded.dictionary), first, last

    @cached_property
    def _middle_initials(self) -> Ints:
        return codes_of(extract(self.text, r"^\S+ (\S).* "))

    def keys(self) -> dict[str, Column]:
        first, last = self._outer_words
        initialled = (
            pc.binary_join_element_wise(
                sounds(whole), pc.utf8_slice_codeunits(other, 0, 1), " "
            )
            for whole, other in ((last, first), (first, last))
        )
        return {
            "outer_word": key_of(first, last),
            "sound_and_initial": key_of(*initialled),
        }

    def compare(self, left: Ints, right: Ints) -> Floats:
        by_parts = self._in_any_order(left, right)
        is_loose = by_parts > self.number_of("initial")
        counts = self.words.counts
        fewer = np.minimum(counts[left], counts[right])
        edits = self.edits(left, right)
        is_relative = by_parts == self.number_of("given_name_differs")
        return self.first_of(
            generation_differs=unequal(self.generations, left, right),
            exact=self.same(left, right) | equal(self.letters, left, right),
            part_of=is_loose & (self.words.shared_count(left, right) == fewer),
            similar=is_loose
            & ~is_relative
            & (edits <= 0.25 * self.longer(left, right)),
            otherwise=by_parts,
        )

    def _in_any_order(self, left: Ints, right: Ints) -> Floats:
        """The best reading of which word is the given name in each."""
        parts, first, last = self._parts
        firsts, lasts, across, back = (
            parts.compare(ours[left], theirs[right])
            for ours, theirs in (
                (first, first),
                (last, last),
                (first, last),
                (last, first),
            )
        )
        readings = (firsts, lasts), (across, back), (back, across), (lasts, firsts)
        *usual, both_reversed = (
            self._by_parts(left, right, *each) for each in readings
        )
        # Two names that only begin alike are more often namesakes than relatives.
        both_reversed[both_reversed > self.number_of("initial")] = self.number_of(
            "differs"
        )
        return np.asarray(np.min([*usual, both_reversed], axis=0))

    def _by_parts(
        self, left: Ints, right: Ints, of_given: Floats, of_family: Floats
    ) -> Floats:
        parts, _, _ = self._parts

        def is_at(levels: Floats, *names: str) -> Mask:
            return np.isin(levels, [parts.number_of(name) for name in names])

        has_two = (self.words.counts[left] > 1) & (self.words.counts[right] > 1)
        is_family = has_two & is_at(of_family, "exact", "typo")
        is_both = has_two & is_at(of_given, "exact") & is_at(of_family, "exact")
        return self.first_of(
            middle_name_differs=is_both & unequal(self._middle_initials, left, right),
            middle_name_added=is_both,
            nickname=is_family & is_at(of_given, "nickname", "short_form"),
            token_typo=is_family & is_at(of_given, "exact", "typo"),
            initial=is_family & is_at(of_given, "initial"),
            similar=is_family & is_at(of_given, "similar", "shared_word"),
            given_name_differs=is_family,
            family_name_differs=has_two & is_at(of_given, "exact"),
        )


@cache
def _nick_namer() -> NickNamer:
    return NickNamer()


class PersonName(AttributeType):
    comparison: ClassVar[type[Comparison]] = FullNames
    topic = Topic.NAME
    shared_by_relatives = 0.01
    alike_in_relatives = 0.8

    def read(self, text: Strings) -> Strings:
        return plain_words(text)


class GivenName(PersonName):
    placeholders = PLACEHOLDERS - {"na", "nan", "nat", "nil"}
    comparison = GivenNames
    alike_in_relatives = 0.1


class FamilyName(PersonName):
    placeholders = PLACEHOLDERS - {"na", "nan", "nat", "nil", "null", "missing"}
    comparison = FamilyNames
    shared_by_relatives = 0.8
    alike_in_relatives = 0.1
