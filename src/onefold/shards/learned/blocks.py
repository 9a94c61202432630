"""Blocks whose members are in many homes.

A block's members meet in the shard of its hash. In a capped block a profile meets only its
neighbours, so a home with a long run of one pairs that run itself and sends just its ends.
However large a block is, no shard gets more of it than a cap's worth from each home.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Generic

import numpy as np

from onefold.engines.parcels import Addressed, Parcels, Result, exchange
from onefold.matchers.learned.blocking import NEIGHBOURS, Blocks
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.roster import Roster
from onefold.matchers.scope import Scope
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    Ints,
    Mask,
    first_of_each,
    rank_rows,
    run_starts,
    spread,
)
from onefold.primitives.rows import ArrayRows
from onefold.primitives.sets import Sets
from onefold.shards import Shards
from onefold.shards.learned.homes import Census, Home


@dataclass(frozen=True)
class Entries(ArrayRows):
    """Profiles in the blocks of one key, with what pairing them needs."""

    keys: Ints
    numbers: Ints
    hashes: Ints
    sides: Ints
    groups: Ints
    pools: Ints
    left_out: Ints
    """How many members just before this one are not here."""

    def in_order(self) -> "Entries":
        return self[first_of_each(rank_rows(hashes.ranks(self.keys), self.numbers))]

    def blocks(self, cap: int) -> tuple[Blocks, Mask]:
        """Blocks of places in these entries, and which rows begin a block."""
        is_first = run_starts(self.keys)
        sizes = np.add.reduceat(self.left_out + 1, np.flatnonzero(is_first))
        starts = np.flatnonzero(is_first | (self.left_out > 0))
        members = Sets(np.arange(len(self)), np.append(starts, len(self)))
        roster = Roster(Scope(self.sides, self.groups), self.pools)
        by_row = sizes[is_first.cumsum()[starts] - 1]
        return Blocks(roster, members, by_row, cap), is_first[starts]

    def thinned(self, cap: int) -> tuple["Entries", "Entries"]:
        """The runs that are over the cap, and all the entries less the middles of those."""
        sizes = self.blocks(cap)[0].sizes
        rows, ranks = spread(sizes)
        is_long, from_end = sizes[rows] > max(cap, 2 * NEIGHBOURS), sizes[rows] - ranks
        is_middle = is_long & (ranks >= NEIGHBOURS) & (from_end > NEIGHBOURS)
        left_out = (is_long & (from_end == NEIGHBOURS)) * (ranks - NEIGHBOURS)
        return self[is_long], replace(self, left_out=left_out)[~is_middle]


@dataclass(frozen=True)
class FoundAtHome(Generic[Result]):
    by_key: dict[int, Result]


def examine_blocks(
    homes: Parcels[Home],
    census: Census,
    members_by_key: Callable[[Home, Population], Iterable[tuple[Ints, Ints]]],
    examine: Callable[[int, Entries, Blocks, Mask], Result],
    cap: int,
    shards: Shards,
) -> Parcels[dict[int, Result]]:
    """`examine` gets a key's number, some of its blocks, and the rows that it should count."""

    def from_home(
        own: int, home: Home
    ) -> Addressed[dict[int, Entries] | FoundAtHome[Result]]:
        population = census.population(home.records, home.holders)
        scope, examples = population.roster.scope, population.profiles.examples
        groups = home.records.hash_groups()[examples]
        traits = (
            home.hashes,
            scope.sides,
            groups,
            population.pools,
            np.zeros_like(groups),
        )
        by_shard: dict[int, dict[int, Entries]] = defaultdict(dict)
        found = {}
        for key, (members, keys) in enumerate(members_by_key(home, population)):
            entries = Entries(
                keys, members + home.start, *(each[members] for each in traits)
            )
            long_runs, sent = entries.in_order().thinned(cap)
            blocks, is_first = long_runs.blocks(cap)
            found[key] = examine(key, long_runs, blocks, np.zeros_like(is_first))
            for shard, rows in shards.split(sent.keys):
                by_shard[shard][key] = sent[rows]
        yield own % shards.count, FoundAtHome(found)
        yield from by_shard.items()

    def in_shard(
        shard: int, parts: list[dict[int, Entries] | FoundAtHome[Result]]
    ) -> Addressed[dict[int, Result]]:
        sent = [part for part in parts if isinstance(part, dict)]
        found = {}
        for key in sorted({key for part in sent for key in part}):
            entries = Entries.concatenate(
                [part.pop(key) for part in sent if key in part]
            ).in_order()
            found[key] = examine(key, entries, *entries.blocks(cap))
        yield shard, found
        yield from (
            (shard, part.by_key) for part in parts if isinstance(part, FoundAtHome)
        )

    return exchange(in_shard, homes.send(from_home))
