"""What comparing one attribute shows about pairs of profiles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onefold.attributes import comparison_of, type_of
from onefold.attributes.address import Address
from onefold.attributes.base import AttributeType, Topic
from onefold.attributes.category import Category
from onefold.attributes.name_parts import Name
from onefold.attributes.number import YEAR
from onefold.attributes.organization import OrganizationName
from onefold.attributes.text import Texts
from onefold.comparing.comparison import Comparison, Level
from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.outcomes import (
    BAND_FREQUENCIES,
    STEPS,
    Outcomes,
    band_of,
    outcome_at,
)
from onefold.matchers.learned.values.frequencies import Statistics
from onefold.primitives.arrays import (
    NONE,
    Floats,
    Ints,
    compacted,
    encode,
    first_of_each,
    rank_rows,
    spread,
)
from onefold.primitives.column import Column
from onefold.primitives.counts import Counts
from onefold.primitives.strings import matches
from onefold.settings import Attribute

# Pairs that meet less than this share of the values prepare only those.
FEW_VALUES = 0.1


@dataclass(frozen=True)
class Feature:
    """An attribute, with a row of its `column` for each profile."""

    name: str
    kind: AttributeType
    comparison: Comparison
    column: Column
    statistics: Statistics
    outcomes: Outcomes
    bands: Ints
    """Each value's frequency band, which is also the outcome of two profiles that share it."""

    @classmethod
    def of(
        cls,
        attribute: Attribute,
        column: Column,
        statistics: Statistics,
        frequencies: Counts,
    ) -> "Feature":
        comparison = comparison_of(attribute)(
            column.values, statistics.trigrams, statistics.words
        )
        bands = band_of(statistics.other_frequencies(comparison, frequencies))
        kind, outcomes = type_of(attribute), Outcomes(comparison)
        return cls(
            attribute.name, kind, comparison, column, statistics, outcomes, bands
        )

    @property
    def levels(self) -> tuple[Level, ...]:
        return self.comparison.levels

    @cached_property
    def prior_m(self) -> Floats:
        m = np.array([level.m for level in self.levels], np.float64)
        return np.asarray(m / m.sum())

    @cached_property
    def prior_u(self) -> Floats:
        u = np.array([level.u for level in self.levels], np.float64)
        return np.asarray(u / u.sum())

    @property
    def is_person_name(self) -> bool:
        return isinstance(self.kind, Name)

    @property
    def is_organization(self) -> bool:
        return isinstance(self.kind, OrganizationName)

    @property
    def marks_an_entity(self) -> bool:
        """Whether it is a place, a contact or a birth date, and no description."""
        kind = self.kind
        is_birth_date = kind.is_personal and not kind.is_name
        return is_birth_date or kind.has_edges or kind.topic not in (None, Topic.NAME)

    @property
    def is_discrete(self) -> bool:
        """Whether its values come from a list, as sizes and years do, so that near is not the same."""
        are_few = self.statistics.variety**2 <= self.statistics.filled
        return are_few or self.is_category or self.is_year

    @cached_property
    def is_year(self) -> bool:
        are_years = matches(self.column.values, YEAR)[self.column.codes]
        return bool(are_years.sum() > priors.REPEATED_SHARE * len(are_years))

    @property
    def is_category(self) -> bool:
        return isinstance(self.kind, Category)

    @property
    def is_worded(self) -> bool:
        return isinstance(self.comparison, Texts)

    @property
    def is_address(self) -> bool:
        return isinstance(self.kind, Address)

    def compare(self, left: Ints, right: Ints) -> Ints:
        """Each pair's outcome, or NONE if a value is missing."""
        column = self.column
        if column.is_scalar:
            return self._compare_values(column.first[left], column.first[right])
        found = np.full(len(left), NONE)
        crossings = column.counts[left] * column.counts[right]
        single, several = crossings == 1, crossings > 1
        found[single] = self._compare_values(
            column.first[left[single]], column.first[right[single]]
        )
        found[several] = self._compare_arrays(left[several], right[several])
        return found

    def _compare_values(self, ours: Ints, theirs: Ints) -> Ints:
        low, high = np.minimum(ours, theirs), np.maximum(ours, theirs)
        found = np.full(len(low), NONE)
        is_exact = (low == high) & ~np.append(self.comparison.is_vague, True)[low]
        equal = np.flatnonzero(is_exact)
        found[equal] = self.bands[low[equal]]

        unlike = np.flatnonzero(~is_exact & (low != NONE))
        low, high = low[unlike], high[unlike]
        numbers = rank_rows(low, high)
        firsts = first_of_each(numbers)
        found[unlike] = self._compare_distinct(low[firsts], high[firsts])[numbers]
        return found

    def _compare_distinct(self, low: Ints, high: Ints) -> Ints:
        codes, places = compacted(np.append(low, high), len(self.column.values))
        if len(codes) < FEW_VALUES * len(self.column.values):
            grades = self.comparison.among(codes).compare(*np.split(places, 2))
        else:
            grades = self.comparison.compare(low, high)
        found = outcome_at(grades)
        bands = np.maximum(self.bands[low], self.bands[high])
        return np.where(
            self.outcomes.is_banded[found], found - found % STEPS + bands, found
        )

    def _compare_arrays(self, left: Ints, right: Ints) -> Ints:
        """Arrays are as close as their best pair of elements."""
        forms, examples = self._forms
        found = np.full(len(left), STEPS)
        pairs, shared = forms.shared(left, right)
        np.minimum.at(found, pairs, self.bands[examples[shared]])
        rest = np.flatnonzero(found == STEPS)

        few = self._first_elements
        pairs, ours, theirs = few.crossed(left[rest], right[rest])
        crossed = self._compare_values(few.codes[ours], few.codes[theirs])
        strengths = np.array([level.m / level.u for level in self.levels])
        best_first = np.lexsort((crossed, -strengths[crossed // STEPS], pairs))
        found[rest] = crossed[best_first[first_of_each(pairs)]]

        # A longer array has more chances to hold a value by accident.
        same = np.flatnonzero(found < STEPS)
        chances = np.sqrt(
            self.column.counts[left[same]] * self.column.counts[right[same]]
        )
        frequencies = BAND_FREQUENCIES[found[same]] * chances
        found[same] = band_of(frequencies.clip(max=self.statistics.filled + 1))
        return found

    @cached_property
    def _forms(self) -> tuple[Column, Ints]:
        """The column with one code for the values of each form, and one such value."""
        forms, column = encode(self.comparison.forms), self.column
        examples = first_of_each(forms)
        values = column.values.take(examples)
        rows, codes = column.owners, forms[column.codes]
        return Column.from_entries(values, rows, codes, len(column)), examples

    @cached_property
    def _first_elements(self) -> Column:
        _, ranks = spread(self.column.counts)
        return self.column.keep(ranks < priors.ELEMENTS_COMPARED)
