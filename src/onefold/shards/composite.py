"""The composite matcher in shards.

Small blocks share shards. A large one is cut into pieces, and each two pieces get a shard.
"""

import math
from dataclasses import dataclass
from functools import partial, reduce
from itertools import combinations

import numpy as np

from onefold.engines.parcels import Addressed, Parcels, exchange, gather
from onefold.links import Links
from onefold.matchers.composite import limits
from onefold.matchers.composite.matcher import (
    filled_fields,
    match_placed,
    weighted_columns,
)
from onefold.matchers.composite.placement import Placement
from onefold.matchers.scope import Scope
from onefold.primitives import hashes
from onefold.primitives.arrays import Ints, distinct, encode, first_of_each, join_ints
from onefold.primitives.counts import Counts
from onefold.primitives.rows import ArrayRows
from onefold.records import Records
from onefold.settings import CompositeMatcher, EntityType
from onefold.shards import Shards, tallies
from onefold.shards.tallies import Tallies
from onefold.shards.words import WordCounts, look_up_rarities, rarities_of

# The work on a block grows with its square, so a piece is smaller than a shard.
PIECES_PER_SHARD = 10


@dataclass(frozen=True)
class Places(ArrayRows):
    """The places of a `Placement`, by hashes that are the same in every shard."""

    blocks: Ints
    profiles: Ints
    sides: Ints


@dataclass(frozen=True)
class Task:
    """Two of a block's pieces."""

    block: int
    piece_count: int
    pieces: tuple[int, ...]

    def places_in(self, places: Places) -> Ints:
        is_in_pieces = np.isin(places.profiles % self.piece_count, self.pieces)
        return np.flatnonzero((places.blocks == self.block) & is_in_pieces)

    def own_links(self, links: Links, profiles: Ints) -> Links:
        """The links inside a piece belong to the task that it shares with the next."""
        ours, theirs = (
            profiles[side] % self.piece_count for side in (links.left, links.right)
        )
        return links[
            (ours != theirs) | np.isin((ours + 1) % self.piece_count, self.pieces)
        ]


def match(
    records: Parcels[Records],
    entity_type: EntityType,
    matcher: CompositeMatcher,
    shards: Shards,
) -> Parcels[tuple[Records, Links]]:
    """A pair that meets in several blocks comes once from each shard that has one."""
    _require_reachable_threshold(records, entity_type, matcher)
    tasks = dict(enumerate(_plan(records, entity_type, matcher, shards), shards.count))
    large = np.array([task.block for task in tasks.values()], np.int64)

    def to_shards(_: int, part: Records) -> Addressed[Records]:
        placement, places = _place(part, matcher)
        small = np.flatnonzero(~np.isin(places.blocks, large))
        chosen = [
            (shard, small[rows]) for shard, rows in shards.split(places.blocks[small])
        ]
        chosen += [(shard, task.places_in(places)) for shard, task in tasks.items()]
        for shard, rows in chosen:
            if len(rows):
                yield shard, part.take(distinct(placement.rows[rows]))

    def on_own_blocks(
        shard: int, merged: list[Records], words: list[WordCounts]
    ) -> Addressed[tuple[Records, Links]]:
        (own,), task = merged, tasks.get(shard)
        placement, places = _place(own, matcher)
        is_small_and_own = (places.blocks % shards.count == shard) & ~np.isin(
            places.blocks, large
        )
        rows = task.places_in(places) if task else np.flatnonzero(is_small_and_own)
        links = match_placed(own, matcher, placement.take(rows), rarities_of(words))
        if task:
            links = task.own_links(links, _hash_profiles(own, matcher))
        yield shard, (own.with_only([]), links)

    merged = gather(Records.merge, records.send(to_shards))
    words = look_up_rarities(records, merged, matcher.worded_names, shards)
    return exchange(on_own_blocks, merged, words)


def _place(records: Records, matcher: CompositeMatcher) -> tuple[Placement, Places]:
    placement = Placement.of(records, matcher, Scope.of(records, matcher))
    profiles = _hash_profiles(records, matcher)[placement.rows]
    return placement, Places(
        placement.hash_blocks(records), profiles, placement.scope.sides
    )


def _hash_profiles(records: Records, matcher: CompositeMatcher) -> Ints:
    by_field = (
        column.hash_rows() for column in weighted_columns(records, matcher).values()
    )
    return reduce(hashes.combined, by_field, Scope.of(records, matcher).sides)


def _require_reachable_threshold(
    records: Parcels[Records], entity_type: EntityType, matcher: CompositeMatcher
) -> None:
    def filled_in(part: Records) -> list[set[str]]:
        scope = Scope.of(part, matcher)
        return [filled_fields(part, matcher, scope)] if scope.sides.any() else []

    if filled := records.flat_map(filled_in).collect():
        limits.require_reachable_threshold(entity_type, matcher, set.union(*filled))


def _plan(
    records: Parcels[Records],
    entity_type: EntityType,
    matcher: CompositeMatcher,
    shards: Shards,
) -> list[Task]:
    piece_size = shards.size // PIECES_PER_SHARD

    def by_profile(_: int, part: Records) -> Addressed[Places]:
        places = _place(part, matcher)[1]
        both = hashes.combined(places.blocks, places.profiles)
        return ((shard, places[rows]) for shard, rows in shards.split(both))

    def large_blocks(parts: list[Tallies]) -> list[tuple[int, int, int]]:
        totals = tallies.added(parts)
        blocks = distinct(join_ints(each.hashes for each in totals.values()))
        by_side = [totals[str(side)][blocks] for side in limits.SIDES]
        sizes, pairs = np.sum(by_side, axis=0), limits.pairs_by_block(*by_side)
        is_large = (sizes > 2 * piece_size) | (pairs > matcher.max_block_pairs)
        return list(
            map(tuple, np.column_stack((pairs, sizes, blocks))[is_large].tolist())
        )

    counts = tallies.by_hash(gather(_count_profiles, records.send(by_profile)), shards)
    large = sorted(gather(large_blocks, counts).flat_map(iter).collect())
    if large and large[-1][0] > matcher.max_block_pairs:
        pairs, _, block = large[-1]
        names, sizes = zip(
            *records.flat_map(partial(_describe, matcher, block)).collect(), strict=True
        )
        limits.refuse_block(
            entity_type, matcher, "max_block_pairs", names[0], sum(sizes), f"{pairs:,}"
        )
    return [
        Task(block, count, pieces)
        for _, size, block in large
        for count in [math.ceil(size / piece_size)]
        for pieces in combinations(range(count), 2)
    ]


def _count_profiles(parts: list[Places]) -> Tallies:
    """For each side, each block's number of profiles."""
    places = Places.concatenate(parts)
    places = places[
        first_of_each(encode(hashes.combined(places.blocks, places.profiles)))
    ]
    return {
        str(side): Counts.of(places.blocks[places.sides == side])
        for side in limits.SIDES
    }


def _describe(
    matcher: CompositeMatcher, block: int, part: Records
) -> list[tuple[str, int]]:
    placement, places = _place(part, matcher)
    inside = np.flatnonzero(places.blocks == block)
    return [
        (placement.describe_block(part, place), len(inside)) for place in inside[:1]
    ]
