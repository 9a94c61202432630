"""Finding the candidates in shards, and those among them that could matter."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from onefold.engines.parcels import Addressed, Parcels, gather
from onefold.matchers.learned.blocking import BlockCounts, Blocks
from onefold.matchers.learned.fit import Fit, Key
from onefold.matchers.learned.known import Known
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.roster import hash_pairs
from onefold.matchers.learned.scoring import Scorer
from onefold.primitives.arrays import (
    Ints,
    Mask,
    is_in_sorted,
    join_ints,
    packed,
    run_starts,
    unpacked,
)
from onefold.primitives.rows import ArrayRows
from onefold.shards import Shards
from onefold.shards.learned.blocks import Entries, examine_blocks
from onefold.shards.learned.homes import Home, Piece
from onefold.shards.learned.survey import Request, ShardedSurvey


@dataclass(frozen=True)
class Candidates(ArrayRows):
    pairs: Ints
    hashes: Ints


@dataclass(frozen=True)
class Sifted:
    pairs: Ints
    is_kept: Mask
    is_tie: Mask
    """Whether the pair bears on other pairs of its profiles: as a match, or as a rival."""
    dismissed: Ints
    """The hashes of the pairs that are not kept."""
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
    dismissed: Parcels[Ints],
) -> Parcels[Sifted]:
    """No profile is fetched for a pair that the last build dismissed."""
    census, model = survey.housing.census, fit.model
    pair_count = sum(key.new_pair_count for key in fit.keys)
    shards = Shards.holding(max(pair_count, census.total), survey.shards.size)

    def by_hash(_: int, part: Candidates) -> Addressed[Candidates]:
        return ((shard, part[rows]) for shard, rows in shards.split(part.hashes))

    def screen(parts: list[Candidates], earlier: list[Ints]) -> tuple[Candidates, Mask]:
        pairs, hashes = (
            join_ints(p.pairs for p in parts),
            join_ints(p.hashes for p in parts),
        )
        order = np.argsort(pairs)
        once = Candidates(pairs, hashes)[order[run_starts(pairs[order])]]
        return once, ~is_in_sorted(once.hashes, np.sort(join_ints(earlier)))

    def compare(screened: list[tuple[Candidates, Mask]], parts: list[Piece]) -> Sifted:
        ((once, is_open),) = screened
        kept = ties = join_ints([])
        if parts:
            piece = Piece.merge(parts)
            population = piece.population(census)
            scorer = Scorer(population, model, Known.nothing(len(population.features)))
            scored, _ = scorer.sift(piece.place_pairs(once.pairs[is_open]))
            kept = packed(piece.numbers[scored.left], piece.numbers[scored.right])
            ties = kept[
                (scored.bits >= model.decision_bits) | (population.pool_count > 1)
            ]
        is_kept = is_in_sorted(once.pairs, kept)
        return Sifted(
            once.pairs,
            is_kept,
            is_in_sorted(once.pairs, ties),
            once.hashes[~is_kept],
            int(is_open.sum()),
        )

    earlier = dismissed.send(
        lambda _, part: ((n, part[rows]) for n, rows in shards.split(part))
    )
    screened = gather(screen, candidates.send(by_hash), earlier)
    requests = screened.map(
        lambda each: Request.of(1, *unpacked(each[0].pairs[each[1]]))
    )
    return gather(compare, screened, survey.fetch(requests))
