"""Completing the scores in shards, each of which has whole chains of matches."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from onefold.engines.parcels import Addressed, Parcels, exchange, gather
from onefold.matchers.learned.cases import CaseRows
from onefold.matchers.learned.chains import largest_whole_chain
from onefold.matchers.learned.fit import Model
from onefold.matchers.learned.known import Known
from onefold.matchers.learned.scored import Scored
from onefold.matchers.learned.scoring import Scorer
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    Ints,
    Mask,
    distinct,
    is_in_sorted,
    packed,
    unpacked,
)
from onefold.primitives.counts import Counts
from onefold.primitives.rows import PairRows
from onefold.shards import Shards
from onefold.shards.components import Labels, label_components, look_up_labels
from onefold.shards.learned.homes import Census, Piece
from onefold.shards.learned.sifting import Sifted
from onefold.shards.learned.survey import Request, ShardedSurvey

ALL_RECORDS = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Labelled(PairRows):
    """Candidates, with the component of each end."""

    is_kept: Mask
    cases: CaseRows
    """Those of a pair that is not kept mean nothing."""
    left_label: Ints
    right_label: Ints

    @property
    def is_inside(self) -> Mask:
        return np.asarray(self.left_label == self.right_label)

    def split(self, shards: Shards, by: Ints) -> Addressed["Labelled"]:
        return ((shard, self[rows]) for shard, rows in shards.split(by))


@dataclass(frozen=True)
class Begun:
    """A shard's pairs, before it knows which chains are small enough to compare whole."""

    piece: Piece
    candidates: Ints
    inside: Scored
    between: Scored
    """The pairs that matter between two components. Neither depends on any other pair."""
    chain_counts: Counts


def complete(
    survey: ShardedSurvey, model: Model, sifted: Parcels[Sifted]
) -> Parcels[tuple[Scorer, Scored]]:
    """The pairs that matter. They are worked out at each use."""
    census = survey.housing.census
    arrived = _by_component(sifted, survey.shards)
    begun = gather(
        partial(_begin, census, model), arrived, survey.fetch(arrived.map(_request))
    )
    chain_counts = Counts.total(begun.map(lambda each: each.chain_counts).collect())
    largest_whole = largest_whole_chain(chain_counts, census.total)

    def finish(each: Begun) -> tuple[Scorer, Scored]:
        nothing = Known.nothing(len(census.frequencies))
        scorer = Scorer(each.piece.population(census), model, nothing)
        inside = scorer.mattering(
            scorer.complete(each.inside, each.candidates, largest_whole)
        )
        return scorer, Scored.concatenate([inside, each.between])

    return begun.map(finish)


def _by_component(sifted: Parcels[Sifted], shards: Shards) -> Parcels[Labelled]:
    """All pairs between two components meet in one shard."""

    def ties(part: Sifted) -> PairRows:
        return PairRows(*map(hashes.of_numbers, unpacked(part.pairs[part.is_tie])))

    def by_left(_: int, part: Sifted) -> Addressed[Labelled]:
        left, right = unpacked(part.pairs)
        cases = np.zeros((len(left), part.known.cases.shape[1]), np.int16)
        cases[part.is_kept] = part.known.cases
        pairs = Labelled(
            left, right, part.is_kept, cases, *map(hashes.of_numbers, (left, right))
        )
        return pairs.split(shards, pairs.left_label)

    def by_right(
        _: int, parts: list[Labelled], known: list[Labels]
    ) -> Addressed[Labelled]:
        if parts:
            pairs = Labelled.concatenate(parts)
            pairs = replace(pairs, left_label=look_up_labels(known, pairs.left_label))
            yield from pairs.split(shards, pairs.right_label)

    def by_label(
        _: int, parts: list[Labelled], known: list[Labels]
    ) -> Addressed[Labelled]:
        if parts:
            pairs = Labelled.concatenate(parts)
            pairs = replace(pairs, right_label=look_up_labels(known, pairs.right_label))
            pairs = pairs[
                pairs.is_kept | (pairs.is_inside & (pairs.left != pairs.right))
            ]
            yield from pairs.split(
                shards, np.minimum(pairs.left_label, pairs.right_label)
            )

    def in_order(parts: list[Labelled]) -> Labelled:
        pairs = Labelled.concatenate(parts)
        return pairs[np.argsort(packed(pairs.left, pairs.right))]

    labels = label_components(sifted.map(ties), shards)
    half_labelled = exchange(by_right, sifted.send(by_left), labels)
    return gather(in_order, exchange(by_label, half_labelled, labels))


def _request(pairs: Labelled) -> Request:
    """A pair between two components is no match, so one record of each end will do."""
    request, inside = Request.of(1, pairs.left, pairs.right), pairs[pairs.is_inside]
    is_own = is_in_sorted(
        request.numbers, distinct(np.append(inside.left, inside.right))
    )
    return replace(request, most_records=np.where(is_own, ALL_RECORDS, 1))


def _begin(
    census: Census, model: Model, arrived: list[Labelled], parts: list[Piece]
) -> Begun:
    (pairs,), piece = arrived, Piece.merge(parts)
    population, kept = piece.population(census), pairs.is_kept
    left, right = piece.place(pairs.left), piece.place(pairs.right)
    known = Known(
        population.hash_pairs(left[kept], right[kept]), pairs.cases[kept], left[:0]
    )
    scorer = Scorer(population, model, known)
    placed, is_candidate = packed(left, right), pairs.is_inside & (left != right)
    inside, _ = scorer.sift(np.append(placed[is_candidate & kept], population.loops))
    between, _ = scorer.sift(placed[~pairs.is_inside])
    labels = np.empty(len(piece.numbers), np.int64)
    labels[left], labels[right] = pairs.left_label, pairs.right_label
    between = scorer.mattering(between, chains=hashes.ranks(labels))
    return Begun(
        piece, placed[is_candidate], inside, between, scorer.count_chains(inside)
    )
