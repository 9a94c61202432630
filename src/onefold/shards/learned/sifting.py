"""Finding the candidates in shards, and those among them that could matter."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from onefold.engines.parcels import Addressed, Parcels, exchange, gather
from onefold.matchers.learned.blocking import BlockCounts, Blocks
from onefold.matchers.learned.cases import CaseRows
from onefold.matchers.learned.fit import Fit, Key, Model
from onefold.matchers.learned.known import Known
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.roster import hash_pairs
from onefold.matchers.learned.scoring import Scorer
from onefold.primitives.arrays import (
    Ints,
    Mask,
    encode,
    first_of_each,
    is_in_sorted,
    join_ints,
    packed,
    unpacked,
)
from onefold.primitives.rows import ArrayRows
from onefold.shards import Shards
from onefold.shards.learned.blocks import Entries, examine_blocks
from onefold.shards.learned.homes import Census, Home, Piece
from onefold.shards.learned.survey import Request, ShardedSurvey

# The pairs of neighbouring profiles share many values, so they are compared in one shard.
PROFILES_PER_RUN = 256


@dataclass(frozen=True)
class Candidates(ArrayRows):
    pairs: Ints
    hashes: Ints


@dataclass(frozen=True)
class Screened(Candidates):
    """With what the last build knew of each."""

    is_dismissed: Mask
    is_known: Mask
    cases: CaseRows


@dataclass(frozen=True)
class Sifted:
    pairs: Ints
    is_kept: Mask
    is_tie: Mask
    """Whether the pair bears on other pairs of its profiles: as a match, or as a rival."""
    known: Known
    """Its cases are those of the kept pairs, in their order."""
    compared_count: int


def find_candidates(
    survey: ShardedSurvey, fit: Fit
) -> tuple[Parcels[Candidates], list[Key]]:
    """With the pairs of a profile with itself. A pair may come several times."""
    housing, used = survey.housing, [key for key in fit.keys if key.is_used]

    def members(home: Home, population: Population) -> Iterator[tuple[Ints, Ints]]:
        keys = home.keys(population)
        return (keys.entries(key.parts) for key in used)

    def examine(
        _: int, entries: Entries, blocks: Blocks, is_counted: Mask
    ) -> tuple[Candidates, BlockCounts]:
        left, right = unpacked(blocks.pairs())
        pairs = packed(entries.numbers[left], entries.numbers[right])
        counts = blocks.count(is_counted.astype(np.float64), entries.numbers)
        return Candidates(pairs, hash_pairs(entries.hashes, left, right)), counts

    def loops(home: Home) -> Candidates:
        numbers = home.loops + home.start
        return Candidates(
            packed(numbers, numbers), hash_pairs(home.hashes, home.loops, home.loops)
        )

    found = examine_blocks(
        housing.homes,
        housing.census,
        members,
        examine,
        fit.largest_block,
        survey.shards,
    )
    totals = {key.parts: BlockCounts() for key in used}
    for number, counts in found.flat_map(
        lambda part: ((n, c) for n, (_, c) in part.items())
    ).collect():
        totals[used[number].parts] += counts
    by_shard = found.flat_map(
        lambda part: (
            [Candidates.concatenate([c for c, _ in part.values()])] if part else []
        )
    )
    keys = [totals[key.parts].onto(key) if key.is_used else key for key in fit.keys]
    return by_shard + housing.homes.map(loops), keys


def sift(
    survey: ShardedSurvey,
    fit: Fit,
    candidates: Parcels[Candidates],
    known: Parcels[Known],
) -> Parcels[Sifted]:
    """No profile is fetched for a pair that the last build dismissed."""
    census = survey.housing.census
    pair_count = sum(key.new_pair_count for key in fit.keys)
    shards = Shards.holding(max(pair_count, census.total), survey.shards.size)
    width = len(census.frequencies)
    nothing = Known.nothing(width)

    def by_hash(_: int, part: Candidates) -> Addressed[Candidates]:
        return ((shard, part[rows]) for shard, rows in shards.split(part.hashes))

    def known_by_hash(_: int, part: Known) -> Addressed[Known]:
        for shard, rows in shards.split(part.kept):
            yield shard, replace(nothing, kept=part.kept[rows], cases=part.cases[rows])
        for shard, rows in shards.split(part.dismissed):
            yield shard, replace(nothing, dismissed=part.dismissed[rows])

    def screen(
        _: int, parts: list[Candidates], earlier: list[Known]
    ) -> Addressed[Screened]:
        pairs, hashes = (
            join_ints(p.pairs for p in parts),
            join_ints(p.hashes for p in parts),
        )
        once = first_of_each(encode(pairs))
        pairs, hashes, own = pairs[once], hashes[once], Known.join(earlier, width)
        is_known, known_cases = own.look_up(hashes)
        cases = np.zeros((len(pairs), width), np.int16)
        cases[is_known] = known_cases
        screened = Screened(pairs, hashes, own.is_dismissed(hashes), is_known, cases)
        for shard, rows in shards.split(unpacked(pairs)[0] // PROFILES_PER_RUN):
            yield shard, screened[rows]

    screened = exchange(screen, candidates.send(by_hash), known.send(known_by_hash))
    arrived = gather(_in_order, screened)
    requests = arrived.map(
        lambda own: Request.of(1, *unpacked(own.pairs[~own.is_dismissed]))
    )
    return gather(partial(_compare, census, fit.model), arrived, survey.fetch(requests))


def _in_order(parts: list[Screened]) -> Screened:
    screened = Screened.concatenate(parts)
    return screened[np.argsort(screened.pairs)]


def _compare(
    census: Census, model: Model, arrived: list[Screened], parts: list[Piece]
) -> Sifted:
    (own,), nothing = arrived, join_ints([])
    kept, ties, cases, compared_count = nothing, nothing, own.cases[:0], 0
    if parts:
        piece = Piece.merge(parts)
        known = Known(own.hashes[own.is_known], own.cases[own.is_known], nothing)
        scorer = Scorer(piece.population(census), model, known)
        scored, _ = scorer.sift(piece.place_pairs(own.pairs[~own.is_dismissed]))
        kept = packed(piece.numbers[scored.left], piece.numbers[scored.right])
        ties = kept[(scored.bits >= model.decision_bits) | (len(census.pool_sizes) > 1)]
        cases, compared_count = scored.cases, scorer.compared_count
    is_kept = is_in_sorted(own.pairs, kept)
    known = Known(own.hashes[is_kept], cases, own.hashes[~is_kept])
    return Sifted(
        own.pairs, is_kept, is_in_sorted(own.pairs, ties), known, compared_count
    )
