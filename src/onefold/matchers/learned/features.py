"""What comparing one attribute shows about pairs of profiles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from onefold.arrays import NONE, Floats, Ints, as_ints, encode, first_of_each, spread
from onefold.attributes import type_of
from onefold.attributes.base import AttributeType
from onefold.attributes.name_parts import Name
from onefold.attributes.text import SIMILARITY_LEVELS
from onefold.column import Column
from onefold.comparing.comparison import Comparison, Level
from onefold.comparing.keys import UniqueKeys
from onefold.settings import Attribute

# Arrays with no element in common are compared on this many elements each.
ELEMENTS_COMPARED = 4
# Twins and namesakes are rare, however the data could be read.
MOST_SHARED_PERSONAL = 0.03


@dataclass(frozen=True)
class Feature:
    """An attribute, with a row of its `column` for each profile."""

    name: str
    kind: AttributeType
    comparison: Comparison
    column: Column

    @classmethod
    def of(cls, attribute: Attribute, column: Column) -> "Feature":
        kind = type_of(attribute)
        comparison = UniqueKeys if attribute.unique else kind.comparison
        return cls(attribute.name, kind, comparison(column.values), column)

    @property
    def levels(self) -> tuple[Level, ...]:
        return self.comparison.levels

    @property
    def is_wording(self) -> bool:
        """Whether the levels are a scale of text similarity."""
        return SIMILARITY_LEVELS[0] in self.levels

    @property
    def is_personal(self) -> bool:
        """Whether it tells the members of a household apart."""
        return self.kind.shared_by_relatives < MOST_SHARED_PERSONAL

    @property
    def is_person_name(self) -> bool:
        return isinstance(self.kind, Name)

    @cached_property
    def forms(self) -> Column:
        """The column, with the values that count as the same under one code."""
        forms, column = self.comparison.forms, self.column
        examples = column.values.take(first_of_each(forms))
        return Column.from_entries(
            examples, column.owners, forms[column.codes], len(column)
        )

    @cached_property
    def holders(self) -> Ints:
        """How many profiles have each form."""
        return np.bincount(self.forms.codes, minlength=len(self.forms.values))

    @property
    def ranks(self) -> Ints:
        """Each profile's place in the order of the values, or NONE."""
        places = as_ints(pc.rank(self.comparison.text))
        return np.append(places, NONE)[self.column.first]

    def compare(self, left: Ints, right: Ints) -> tuple[Floats, Ints]:
        """Each pair's level or NONE, and how many profiles hold the values compared."""
        levels, holders = np.full(len(left), float(NONE)), np.ones(len(left), np.int64)
        has_both = self.column.is_present[left] & self.column.is_present[right]
        left, right = left[has_both], right[has_both]
        if self.column.is_scalar:
            found = self._compare_values(
                self.column.first[left], self.column.first[right]
            )
        else:
            found = self._compare_arrays(left, right)
        levels[has_both], holders[has_both] = found
        return levels, holders

    def _compare_values(self, ours: Ints, theirs: Ints) -> tuple[Floats, Ints]:
        levels, differ = np.zeros(len(ours)), ours != theirs
        low, high = np.minimum(ours, theirs)[differ], np.maximum(ours, theirs)[differ]
        numbers = encode(low * len(self.column.values) + high)
        firsts = first_of_each(numbers)
        levels[differ] = self.comparison.compare(low[firsts], high[firsts])[numbers]
        forms = self.comparison.forms
        return levels, np.maximum(
            self.holders[forms[ours]], self.holders[forms[theirs]]
        )

    def _compare_arrays(self, left: Ints, right: Ints) -> tuple[Floats, Ints]:
        """Arrays are as close as their best pair of elements."""
        levels, holders = np.zeros(len(left)), np.full(len(left), len(self.column) + 1)
        pairs, shared = self.forms.shared(left, right)
        np.minimum.at(holders, pairs, self.holders[shared])
        rest = np.flatnonzero(holders > len(self.column))

        few = self._first_elements
        pairs, ours, theirs = few.crossed(left[rest], right[rest])
        found, counts = self._compare_values(few.codes[ours], few.codes[theirs])
        strengths = np.array([level.m / level.u for level in self.levels])
        best_first = np.lexsort((found, -strengths[found.round().astype(int)], pairs))
        best = best_first[first_of_each(pairs)]
        levels[rest], holders[rest] = found[best], counts[best]

        # A longer array has more chances to hold a value by accident.
        chances = np.sqrt(self.column.counts[left] * self.column.counts[right])
        return levels, np.minimum(holders * chances, len(self.column)).astype(np.int64)

    @cached_property
    def _first_elements(self) -> Column:
        _, ranks = spread(self.column.counts)
        return self.column.keep(ranks < ELEMENTS_COMPARED)
