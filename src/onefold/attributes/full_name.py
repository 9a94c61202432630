"""A person's whole name in one value, in any word order."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.attributes.name_parts import GENERATION_DIFFERS, GivenNames, Name, Names
from onefold.comparing.comparison import (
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
    key_of,
    sorted_words,
    sounds,
)
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, Mask, as_ints
from onefold.primitives.sets import Sets
from onefold.primitives.strings import Strings, replace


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
        return hashes.of_strings(sorted_words(self.text))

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

    def keys(self) -> dict[str, Sets]:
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
        most = np.where(is_loose, self.longer(left, right) // 4, 0)
        is_relative = by_parts == self.number_of("given_name_differs")
        return self.first_of(
            generation_differs=unequal(self.generations, left, right),
            exact=self.same(left, right) | equal(self.letters, left, right),
            differs=unequal(self.numbers, left, right),
            part_of=is_loose & (self.words.shared_count(left, right) == fewer),
            similar=is_loose & ~is_relative & (self.edits(left, right, most) <= most),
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


class PersonName(Name):
    name = "person_name"
    comparison = FullNames
    shared_by_relatives = 0.01
