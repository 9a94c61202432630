"""Fitting on profiles that are in many homes. One shard trains on the sample that it fetches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from onefold.engines.parcels import Addressed, Parcels, exchange, gather
from onefold.matchers.learned.blocking import Blocks
from onefold.matchers.learned.fit import Fit, lowest_hashes
from onefold.matchers.learned.fitting import fit_on
from onefold.matchers.learned.keys import Keys, Offer
from onefold.matchers.learned.planning import Planner
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.sample import Anchors, Draw
from onefold.matchers.learned.teaching import Labels
from onefold.matchers.learned.trials import Trial, block_cap
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    NONE,
    Ints,
    Mask,
    distinct,
    grouped,
    is_in_sorted,
    join_ints,
    offsets_of,
    packed,
    run_starts,
    unpacked,
)
from onefold.primitives.rows import ArrayRows
from onefold.records import Records
from onefold.shards import Shards, tallies
from onefold.shards.learned.blocks import Entries, examine_blocks
from onefold.shards.learned.homes import Home, Piece
from onefold.shards.learned.housing import Housing


@dataclass(frozen=True)
class Request(ArrayRows):
    """Profiles by their rising numbers, and how many records of each are wanted."""

    numbers: Ints
    most_records: Ints

    @classmethod
    def of(cls, most_records: int, *numbers: Ints) -> "Request":
        wanted = distinct(join_ints(numbers))
        return cls(wanted, np.full(len(wanted), most_records))


@dataclass(frozen=True)
class ShardedSurvey:
    housing: Housing
    shards: Shards
    no_records: Records

    @property
    def population(self) -> Population:
        """One with no profiles, which still describes the features."""
        census = self.housing.census
        return census.population(
            self.no_records, {n: f.holders for n, f in census.frequencies.items()}
        )

    def fetch(self, requests: Parcels[Request]) -> Parcels[Piece]:
        """In the shard of each request, the parts of its piece."""
        starts = self.housing.starts

        def ask(asker: int, request: Request) -> Addressed[tuple[int, Request]]:
            homes = np.searchsorted(starts, request.numbers, "right") - 1
            return ((home, (asker, request[rows])) for home, rows in grouped(homes))

        def serve(
            _: int, homes: list[Home], asked: list[tuple[int, Request]]
        ) -> Addressed[Piece]:
            return (
                (asker, homes[0].piece(r.numbers, r.most_records)) for asker, r in asked
            )

        return exchange(serve, self.housing.homes, requests.send(ask))

    def ids_of(self, numbers: Ints) -> list[str]:
        def own_ids(home: Home) -> Iterable[tuple[int, str]]:
            examples = home.profiles.examples
            own = numbers[
                (numbers >= home.start) & (numbers < home.start + len(examples))
            ]
            ids = home.records.ids.take(examples[own - home.start])
            return zip(own.tolist(), ids.to_pylist(), strict=True)

        return [
            each for _, each in sorted(self.housing.homes.flat_map(own_ids).collect())
        ]

    def unseen_share(self, fit: Fit) -> float:
        comparable = self.housing.homes.map(lambda home: fit.comparable(home.hashes))
        shares = gather(
            lambda parts: fit.unseen_share(join_ints(parts)), comparable.to_one_shard()
        )
        return shares.collect()[0]

    def population_of(self, records: Records) -> Population:
        census, holders = self.housing.census, self.housing.holders
        forms = {
            each.name: each.comparison.forms
            for each in Population.of(records, census.matcher).features
        }
        wanted = gather(lambda _: forms, holders.map(len).to_one_shard())
        return census.population(
            records,
            tallies.added(tallies.look_up(holders, wanted, self.shards).collect()),
        )

    def make_fit(self, judged: Labels | None) -> Fit:
        census, homes = self.housing.census, self.housing.homes
        anchors = Anchors(census.total)
        draw, planner = self._draw(anchors), self._plan(anchors)

        def request(planner: Planner) -> Request:
            # A second record shows that a profile may match itself.
            return Request.of(
                2, anchors.profiles, draw.right, *unpacked(planner.candidates)
            )

        def train(
            planners: list[Planner], parts: list[Piece], lowest: list[Ints]
        ) -> Fit:
            piece = Piece.merge(parts)
            fit = fit_on(
                piece.population(census),
                piece.place,
                planners[0],
                draw,
                join_ints(lowest),
                judged,
            )
            return replace(fit, frequencies=census.frequencies)

        lowest = homes.map(lambda home: lowest_hashes(home.hashes)).to_one_shard()
        return gather(
            train, planner, self.fetch(planner.map(request)), lowest
        ).collect()[0]

    def _draw(self, anchors: Anchors) -> Draw:
        def runs(home: Home) -> Ints:
            """The start, end and hash of each group that has an anchor or may go on elsewhere."""
            examples = home.profiles.examples
            groups = home.profiles.scope.groups[examples]
            bounds = offsets_of(np.bincount(groups))
            chosen = distinct(
                np.append(
                    groups[anchors.among(home.start, len(groups))], groups[[0, -1]]
                )
            )
            starts, ends = bounds[chosen], bounds[chosen + 1]
            return np.stack(
                [
                    starts + home.start,
                    ends + home.start,
                    home.records.hash_groups()[examples[starts]],
                ]
            )

        found = np.concatenate(self.housing.homes.map(runs).collect(), axis=1)
        starts, ends, groups = found[:, np.argsort(found[0])]
        firsts = np.flatnonzero(run_starts(groups))
        return Draw.of(anchors, starts[firsts], np.maximum.reduceat(ends, firsts))

    def _plan(self, anchors: Anchors) -> Parcels[Planner]:
        census, homes = self.housing.census, self.housing.homes
        offers = Keys(self.population).offers

        def anchors_blocks(home: Home) -> list[Ints]:
            own = np.flatnonzero(anchors.among(home.start, len(home.hashes)))
            piece = home.piece(own + home.start, np.ones_like(own))
            keys = home.keys(piece.population(census))
            return [distinct(keys.entries(offer.parts)[1]) for offer in offers]

        by_home = homes.map(anchors_blocks).collect()
        wanted = [distinct(join_ints(parts)) for parts in zip(*by_home, strict=True)]
        del by_home

        def members(home: Home, population: Population) -> Iterator[tuple[Ints, Ints]]:
            keys = home.keys(population)
            for offer, blocks in zip(offers, wanted, strict=True):
                profiles, found = keys.entries(offer.parts)
                is_wanted = hashes.Index(blocks).positions(found) != NONE
                yield profiles[is_wanted], found[is_wanted]

        def examine(
            key: int, entries: Entries, blocks: Blocks, is_counted: Mask
        ) -> Trial:
            return _try(offers[key], anchors, entries, blocks, is_counted)

        def plan(parts: list[dict[int, Trial]]) -> Planner:
            by_key = (
                [part[key] for part in parts if key in part]
                for key in range(len(offers))
            )
            return Planner(anchors, map(Trial.join, by_key))

        trials = examine_blocks(
            homes, census, members, examine, block_cap(census.total), self.shards
        )
        return gather(plan, trials.to_one_shard())


def _try(
    offer: Offer, anchors: Anchors, entries: Entries, blocks: Blocks, is_counted: Mask
) -> Trial:
    numbers = entries.numbers
    own = np.flatnonzero(is_in_sorted(numbers, anchors.profiles))
    trial = Trial.of(offer, blocks, anchors, own, np.flatnonzero(is_counted), numbers)
    pairs = packed(*(numbers[side] for side in unpacked(trial.pairs)))
    return replace(trial, pairs=pairs, reached=numbers[trial.reached])
