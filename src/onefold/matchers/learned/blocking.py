"""Candidate pairs: the profiles that have a key in common."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from onefold.matchers.learned.fit import Fit, Key
from onefold.matchers.learned.keys import Keys
from onefold.matchers.learned.roster import Roster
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
class BlockCounts:
    """What some of a key's blocks give."""

    pairs: float = 0
    capped: float = 0
    largest: int = 0
    profile: int | None = None
    """The first member of a largest block."""

    def __add__(self, other: "BlockCounts") -> "BlockCounts":
        larger = min(self, other, key=lambda each: (-each.largest, each.profile or 0))
        return replace(
            larger, pairs=self.pairs + other.pairs, capped=self.capped + other.capped
        )

    def onto(self, key: Key) -> Key:
        return replace(
            key,
            pair_count=round(self.pairs),
            capped_block_count=round(self.capped),
            largest_block_size=self.largest,
            largest_block_record_id=None,
            largest_block_profile=self.profile,
        )


@dataclass(frozen=True)
class Blocks:
    """`members` has a row of profiles for each block, or for a run of a capped one."""

    roster: Roster
    members: Sets
    sizes: Ints
    """For each row, the size of its whole block."""
    cap: int

    @classmethod
    def of(cls, roster: Roster, members: Ints, keys: Ints, cap: int) -> "Blocks":
        # One sort of the hashes' leading bits gives both the blocks and their order. Two
        # hashes that begin alike cost a few needless comparisons, and are very rare.
        low_bits = (1 << len(roster).bit_length()) - 1
        entries = distinct((keys & ~low_bits) | members)
        offsets = np.append(
            np.flatnonzero(run_starts(entries | low_bits)), len(entries)
        )
        return cls(roster, Sets(entries & low_bits, offsets), np.diff(offsets), cap)

    @cached_property
    def is_capped(self) -> Mask:
        return self.sizes > self.cap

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
        return self.roster.pack(
            profiles[entries[owners]], profiles[starts[owners] + ranks]
        )

    def count(
        self, stands_for: Floats | float, numbers: Ints | None = None
    ) -> BlockCounts:
        """Each row stands for some blocks like it. Profiles may have other `numbers`."""
        sizes = self.sizes * (np.asarray(stands_for) > 0)
        if not sizes.any():
            return BlockCounts()
        pairs = np.where(self.is_capped, NEIGHBOURS * sizes, pair_count(sizes))
        firsts = self.members.codes[self.members.offsets[:-1][sizes == sizes.max()]]
        return BlockCounts(
            float(np.sum(pairs * stands_for)),
            float(np.sum(self.is_capped * stands_for)),
            int(sizes.max()),
            int((firsts if numbers is None else numbers[firsts]).min()),
        )


def find_candidates(roster: Roster, keys: Keys, fit: Fit) -> tuple[Ints, list[Key]]:
    """The packed pairs of a fit's keys, and those keys with today's counts."""

    def block(key: Key) -> tuple[Ints, Key]:
        if not key.is_used:
            return join_ints([]), key
        blocks = Blocks.of(roster, *keys.entries(key.parts), fit.largest_block)
        return blocks.pairs(), blocks.count(stands_for=1).onto(key)

    pairs, counted = zip(*in_parallel(block, fit.keys), strict=True)
    return distinct(join_ints(pairs)), list(counted)


def with_examples(
    keys: list[Key], ids_of: Callable[[Ints], Iterable[str]]
) -> list[Key]:
    """`ids_of` gives the id of a record for each of some profiles in rising order."""
    profiles = sorted(
        {p for key in keys if (p := key.largest_block_profile) is not None}
    )
    ids = dict(zip(profiles, ids_of(np.array(profiles, np.int64)), strict=True))
    return [
        key
        if key.largest_block_profile is None
        else replace(key, largest_block_record_id=ids[key.largest_block_profile])
        for key in keys
    ]
