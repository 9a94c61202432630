"""The walk through an entity type's resolvers, in shards of whole components."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import record_ids
from onefold.engines.parcels import Addressed, Parcels, Result
from onefold.errors import StaleStageError
from onefold.primitives.arrays import NONE, Mask, as_mask, encode, join_ints
from onefold.primitives.rows import PairRows
from onefold.records import Clusters, Records
from onefold.resolvers.judgements import Judgements
from onefold.resolvers.resolve import Resolution, resolve
from onefold.resolvers.votes import Ballot, Votes, margin_of_rule
from onefold.settings import Matcher, Resolver
from onefold.shards.together import Cargo, Tables, ties_between, together
from onefold.stages import tables
from onefold.stages.inputs import Workload
from onefold.stages.load import load_judgements

VOTES = tables.scores_with(
    "score", "star", "weight_bits", "margin_bits", "confidence", "is_contradicted"
)


class Pipeline:
    """Runs each resolver when its result is first needed, and once."""

    def __init__(
        self, records: Records, judgements: Judgements, ballots: dict[str, Ballot]
    ) -> None:
        self.records, self.judgements, self._ballots = records, judgements, ballots
        self._resolutions: dict[str, Resolution] = {}

    def with_judgements(self, judgements: Judgements) -> "Pipeline":
        return Pipeline(self.records, judgements, self._ballots)

    def seen_by(self, matcher: Matcher) -> Records:
        if matcher.through is None:
            return self.records
        return Clusters.of(self.records, self.resolution(matcher.through).clusters)

    def resolution(self, name: str) -> Resolution:
        if name not in self._resolutions:
            resolver = self.records.entity_type.resolvers[name]
            self._resolutions[name] = self.resolve(resolver)
        return self._resolutions[name]

    def resolve(self, resolver: Resolver) -> Resolution:
        """Run any resolver, such as a stricter variant, on this pipeline's matchers."""
        matchers = self.records.entity_type.matchers
        upstream = sorted(
            {
                through
                for name in resolver.own_matchers
                if (through := matchers[name].through)
            }
        )
        return resolve(
            self.records,
            resolver,
            self._ballots,
            self.judgements,
            [self.resolution(name) for name in upstream],
        )


def stored_scores(workload: Workload) -> dict[str, Parcels[pa.Table]]:
    scores = workload.rows("scores")
    return {
        name: workload.cargo(scores.where(matcher=name), VOTES).tables
        for name in workload.entity_type.matchers
    }


def in_pipelines(
    work: Callable[[int, Pipeline, Tables], Addressed[Result]],
    workload: Workload,
    scores: Mapping[str, Parcels[pa.Table]],
    attributes: Collection[str] = (),
    ties: Parcels[PairRows] | None = None,
    **cargo: Cargo,
) -> Parcels[Result]:
    """Runs the work on shards that each hold all that their records' clusters depend on.

    It also gets any further `cargo`. Scores come straight from a matcher or from storage,
    and are read alike, so every stage finds the same clusters.
    """
    entity_type = workload.entity_type
    reader = workload.reader([*attributes, *entity_type.bounded_attributes])
    records = workload.cargo(workload.rows("records"), reader.schema)
    judgements = workload.cargo(workload.rows("judgements"), tables.JUDGEMENTS)
    matchers = [entity_type.matchers[name] for name in scores]

    all_ties = judgements.tables.map(ties_between) + (ties or workload.engine.parcels())
    for matcher in matchers:
        all_ties += scores[matcher.name].map(partial(_matches, matcher))
        cargo[f"votes of {matcher.name}"] = Cargo(VOTES, scores[matcher.name])
    # A must-link makes two values of a unique attribute count as one, wherever they are.
    is_split = workload.shards.count > 1 and entity_type.unique_attributes
    if is_split and workload.rows("judgements").where(verdict="same").count():
        all_ties += records.tables.map(lambda table: _unique_values(reader.load(table)))

    def run(shard: int, own: Tables) -> Addressed[Result]:
        records = reader.load(own.pop("records"))
        ballots = {
            m.name: as_ballot(records, m, own.pop(f"votes of {m.name}"))
            for m in matchers
        }
        judgements = load_judgements(records, own.pop("judgements"))
        return work(shard, Pipeline(records, judgements, ballots), own)

    return together(
        run,
        workload.shards,
        all_ties,
        cargo | {"records": records, "judgements": judgements},
    )


def _could_match(matcher: Matcher, pairs: pa.Table) -> Mask:
    """At the matcher's own threshold, or at any that a resolver may set."""
    falls_short = pc.and_(
        pc.less(pairs["margin_bits"], 0), pc.less(pairs["score"], matcher.least_score)
    )
    return ~as_mask(falls_short)


def _matches(matcher: Matcher, pairs: pa.Table) -> PairRows:
    return ties_between(pairs.select(tables.PAIRS.names))[_could_match(matcher, pairs)]


def _unique_values(records: Records) -> PairRows:
    columns = [
        records.cleaned[name].hashed() for name in records.entity_type.unique_attributes
    ]
    owners = join_ints(column.owners for column in columns)
    return PairRows(
        record_ids.as_hashes(records.ids)[owners],
        join_ints(column.codes for column in columns),
    )


def as_ballot(records: Records, matcher: Matcher, pairs: pa.Table) -> Ballot:
    """A pair that cannot match may have its other end in another shard, and then has no say."""
    left, right = records.ends_of(pairs)
    if (left == NONE).any() or ((right == NONE) & _could_match(matcher, pairs)).any():
        raise StaleStageError("The scores name records that no longer exist")
    score, is_learned = np.asarray(pairs["score"]), matcher.kind == "learned"
    margins = np.asarray(pairs["margin_bits"].fill_null(0))
    votes = Votes(
        left,
        right,
        score,
        encode(pairs["star"].combine_chunks()),
        margin=margins if is_learned else margin_of_rule(score, margins),
        confidence=np.asarray(pairs["confidence"].fill_null(1)),
        is_veto=as_mask(pairs["is_contradicted"]),
    )
    bits = np.asarray(pairs["weight_bits"])[right != NONE] if is_learned else None
    return Ballot(votes[right != NONE], bits)
