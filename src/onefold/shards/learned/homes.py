"""Where profiles live, and the pieces of them that travel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from onefold.matchers.learned.frequencies import Frequencies
from onefold.matchers.learned.keys import Keys
from onefold.matchers.learned.population import Population
from onefold.matchers.profiles import Profiles
from onefold.primitives.arrays import (
    Ints,
    join_ints,
    offsets_of,
    order_by,
    packed,
    unpacked,
)
from onefold.primitives.counts import Counts
from onefold.primitives.sets import Sets
from onefold.records import Records
from onefold.settings import LearnedMatcher
from onefold.shards.tallies import Tallies


@dataclass(frozen=True)
class Census:
    """What every shard knows of all profiles. The frequencies lack their holders."""

    matcher: LearnedMatcher
    frequencies: dict[str, Frequencies]
    pool_sizes: Ints

    @property
    def total(self) -> int:
        return int(self.pool_sizes.sum())

    def population(self, records: Records, holders: Tallies) -> Population:
        fitted = {
            n: replace(f, holders=holders[n]) for n, f in self.frequencies.items()
        }
        return replace(
            Population.of(records, self.matcher, fitted), pool_sizes=self.pool_sizes
        )


@dataclass(frozen=True)
class Piece:
    """Some profiles by their rising numbers, with records of each and their values' holders."""

    numbers: Ints
    records: Records
    holders: Tallies

    @classmethod
    def merge(cls, parts: Sequence["Piece"]) -> "Piece":
        holders = {
            name: Counts.total([part.holders[name] for part in parts], np.maximum)
            for name in parts[0].holders
        }
        numbers = np.sort(join_ints(part.numbers for part in parts))
        return cls(numbers, Records.merge([part.records for part in parts]), holders)

    def population(self, census: Census) -> Population:
        return census.population(self.records, self.holders)

    def place(self, numbers: Ints) -> Ints:
        """The profiles' numbers in the piece's population."""
        return np.searchsorted(self.numbers, numbers)

    def place_pairs(self, pairs: Ints) -> Ints:
        return packed(*map(self.place, unpacked(pairs)))


@dataclass(frozen=True)
class Lodgers:
    """A home's profiles, before it knows anything of the others."""

    records: Records
    profiles: Profiles
    forms: dict[str, Ints]
    """For each attribute, the form of each value."""
    words: dict[str, Ints]
    """For each attribute, the hashes of the words that a key may use."""


@dataclass(frozen=True)
class Home(Lodgers):
    start: int
    """The number of its first profile."""
    holders: Tallies
    word_holders: Tallies
    hashes: Ints
    loops: Ints
    """The profiles whose own records may match."""

    def piece(self, numbers: Ints, most_records: Ints) -> Piece:
        members, own = self._members, numbers - self.start
        places, entries = members.entries(own)
        is_taken = entries - members.offsets[own][places] < most_records[places]
        rows = np.sort(members.codes[entries[is_taken]])
        holders = {
            name: self.holders[name].among(
                forms[self.records.cleaned[name].take(rows).codes]
            )
            for name, forms in self.forms.items()
        }
        return Piece(numbers, self.records.take(rows), holders)

    def keys(self, population: Population) -> Keys:
        for feature in population.features:
            feature.comparison.word_holders = self.word_holders[feature.name]
        return Keys(population)

    @cached_property
    def _members(self) -> Sets:
        profiles = self.profiles
        return Sets(
            profiles.members[order_by(profiles.numbers)], offsets_of(profiles.sizes)
        )
