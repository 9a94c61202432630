"""Candidate pairs: the profiles that have a key in common."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from onefold.matchers.learned.fit import Fit, Key
from onefold.matchers.learned.keys import Keys
from onefold.matchers.learned.population import Population
from onefold.primitives.arrays import (
    Floats,
    Ints,
    Mask,
    distinct,
    join_ints,
    pair_count,
    run_starts,
    spread,
)
from onefold.primitives.parallel import in_parallel
from onefold.primitives.sets import Sets

# In a block over the cap, each profile meets only its next neighbours.
NEIGHBOURS = 2


@dataclass(frozen=True)
class Blocks:
    """`members` has a row of profiles for each block."""

    population: Population
    members: Sets
    cap: int

    @classmethod
    def of(
        cls, population: Population, members: Ints, keys: Ints, cap: int
    ) -> "Blocks":
        # One sort of the hashes' leading bits gives both the blocks and their order. Two
        # hashes that begin alike cost a few needless comparisons, and are very rare.
        low_bits = (1 << len(population).bit_length()) - 1
        entries = distinct((keys & ~low_bits) | members)
        starts = np.flatnonzero(run_starts(entries | low_bits))
        return cls(
            population, Sets(entries & low_bits, np.append(starts, len(entries))), cap
        )

    @cached_property
    def is_capped(self) -> Mask:
        return self.members.counts > self.cap

    def pairs(self) -> Ints:
        """Each profile with those after it. The pairs are packed."""
        blocks = self.members.owners
        entries = np.flatnonzero(blocks[1:] == blocks[:-1])
        return self._pairs(entries, blocks[entries], earliest=entries + 1)

    def pairs_of(self, entries: Ints) -> Ints:
        """Some entries of `members`, each with those before and after it."""
        blocks = self.holding(entries)
        return self._pairs(entries, blocks, earliest=self.members.offsets[blocks])

    def holding(self, entries: Ints) -> Ints:
        return np.searchsorted(self.members.offsets, entries, "right") - 1

    def _pairs(self, entries: Ints, blocks: Ints, earliest: Ints) -> Ints:
        reach = np.where(self.is_capped[blocks], NEIGHBOURS, self.cap)
        starts = np.maximum(earliest, entries - reach)
        ends = np.minimum(self.members.offsets[blocks + 1], entries + reach + 1)
        owners, ranks = spread(ends - starts)
        profiles = self.members.codes
        return self.population.pack(
            profiles[entries[owners]], profiles[starts[owners] + ranks]
        )

    def counted(self, key: Key, stands_for: Floats | float = 1) -> Key:
        """The key with the counts of these blocks, each standing for some like it."""
        sizes, example = self.members.counts, None
        pairs = np.where(self.is_capped, NEIGHBOURS * sizes, pair_count(sizes))
        if len(sizes):
            first = self.members.codes[self.members.offsets[sizes.argmax()]]
            example = self.population.record_id(first)
        return replace(
            key,
            pair_count=round(np.sum(pairs * stands_for)),
            capped_block_count=round(np.sum(self.is_capped * stands_for)),
            largest_block_size=int(sizes.max(initial=0)),
            largest_block_record_id=example,
        )


def find_candidates(
    population: Population, keys: Keys, fit: Fit
) -> tuple[Ints, list[Key]]:
    """The packed pairs of a fit's keys, and those keys with today's counts."""

    def block(key: Key) -> tuple[Ints, Key]:
        if not key.is_used:
            return join_ints([]), key
        blocks = Blocks.of(population, *keys.entries(key.parts), fit.largest_block)
        return blocks.pairs(), blocks.counted(key)

    pairs, counted = zip(*in_parallel(block, fit.keys), strict=True)
    return distinct(join_ints(pairs)), list(counted)
