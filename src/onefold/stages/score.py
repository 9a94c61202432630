"""Cleaned records to scored pairs, and to the learned matchers' fits."""

from typing import Any

import pyarrow as pa

from onefold import record_ids
from onefold.engines.parcels import Addressed, Parcels, gather
from onefold.links import Links
from onefold.matchers import composite, external, identifiers
from onefold.matchers.identifiers import IdentifierLinks
from onefold.primitives.arrays import encode, encode_rows, first_of_each
from onefold.primitives.rows import PairRows
from onefold.records import Records
from onefold.settings import (
    CompositeMatcher,
    ExternalMatcher,
    IdentifiersMatcher,
    Matcher,
)
from onefold.shards import composite as composite_in_shards
from onefold.shards import identifiers as identifiers_in_shards
from onefold.shards.together import Tables, ties_between
from onefold.stages import tables
from onefold.stages.earlier import Earlier
from onefold.stages.inputs import Inputs, Workload
from onefold.stages.learned.match import match_learned
from onefold.stages.load import load_external_scores
from onefold.stages.pipeline import Pipeline, in_pipelines


def match_records(inputs: Inputs, earlier: Earlier) -> Any:
    """Rows of `tables.MATCHING`."""
    rows: Parcels[pa.Table] = inputs.engine.parcels()
    for workload in inputs.workloads():
        rows += _Matching(workload, earlier).run()
    widened = rows.map(lambda table: tables.widened(table, tables.MATCHING))
    return inputs.engine.result(tables.MATCHING, widened)


class _Matching:
    """Runs each matcher of an entity type when its scores are first needed, and once."""

    def __init__(self, workload: Workload, earlier: Earlier) -> None:
        self._workload, self._earlier = workload, earlier
        self._records = workload.records(
            workload.entity_type.compared_attributes
        ).kept()
        self._scores: dict[str, Parcels[pa.Table]] = {}
        self._notes: Parcels[pa.Table] = workload.engine.parcels()

    def run(self) -> Parcels[pa.Table]:
        scores = [self._scores_of(name) for name in self._workload.entity_type.matchers]
        return sum(scores, self._notes)

    def _scores_of(self, name: str) -> Parcels[pa.Table]:
        if name not in self._scores:
            self._scores[name] = self._match(self._workload.entity_type.matchers[name])
        return self._scores[name]

    def _match(self, matcher: Matcher) -> Parcels[pa.Table]:
        workload = self._workload
        if matcher.kind == "external":
            return _match_external(workload, matcher, self._upstream(matcher))
        records = self._seen_by(matcher).map(
            lambda part: part.with_only(matcher.attributes)
        )
        if matcher.kind == "learned":
            scores, notes = match_learned(workload, matcher, records, self._earlier)
            self._notes += notes
            return scores
        return _match_by_rule(workload, matcher, records)

    def _upstream(self, matcher: Matcher) -> dict[str, Parcels[pa.Table]]:
        resolvers = self._workload.entity_type.resolvers
        names = resolvers[matcher.through].matchers if matcher.through else ()
        return {name: self._scores_of(name) for name in names}

    def _seen_by(self, matcher: Matcher) -> Parcels[Records]:
        if matcher.through is None:
            return self._records
        return in_pipelines(
            lambda shard, pipeline, _: [(shard, pipeline.seen_by(matcher))],
            self._workload,
            self._upstream(matcher),
            matcher.attributes,
        )


def _match_by_rule(
    workload: Workload,
    matcher: IdentifiersMatcher | CompositeMatcher,
    records: Parcels[Records],
) -> Parcels[pa.Table]:
    shards = workload.shards

    def as_scores(shard: int, found: tuple[Records, Links]) -> Addressed[pa.Table]:
        records, links = found
        margins = links.precedence if isinstance(links, IdentifierLinks) else None
        yield (
            shard,
            tables.scores_of(records, matcher, links, shard, margin_bits=margins),
        )

    def match_whole(parts: list[Records]) -> tuple[Records, Links]:
        whole = Records.merge(parts)
        if matcher.kind == "identifiers":
            return whole, identifiers.match(whole, matcher)
        return whole, composite.match(whole, matcher)

    def by_left(shard: int, table: pa.Table) -> Addressed[pa.Table]:
        by_shard = shards.split(record_ids.as_hashes(table["left_id"]))
        return ((shard, table.take(rows)) for shard, rows in by_shard)

    if shards.count == 1:
        return gather(match_whole, records.to_one_shard()).send(as_scores)
    if matcher.kind == "identifiers":
        return identifiers_in_shards.match(records, matcher, shards).send(as_scores)
    found = composite_in_shards.match(records, workload.entity_type, matcher, shards)
    return gather(_each_once, found.send(as_scores).send(by_left))


def _each_once(parts: list[pa.Table]) -> pa.Table:
    scores = pa.concat_tables(parts)
    columns = (
        encode(scores[name].combine_chunks())
        for name in ("left_id", "right_id", "star")
    )
    return scores.take(first_of_each(encode_rows(*columns)))


def _match_external(
    workload: Workload, matcher: ExternalMatcher, upstream: dict[str, Parcels[pa.Table]]
) -> Parcels[pa.Table]:
    given = workload.given_pairs(matcher)

    def ties(table: pa.Table) -> PairRows:
        return ties_between(table)[
            external.is_match(table["score"].to_numpy(), matcher)
        ]

    def match(shard: int, pipeline: Pipeline, own: Tables) -> Addressed[pa.Table]:
        seen = pipeline.seen_by(matcher)
        links = external.match(seen, matcher, load_external_scores(seen, own["given"]))
        yield shard, tables.scores_of(seen, matcher, links, shard)

    return in_pipelines(
        match, workload, upstream, ties=given.tables.map(ties), given=given
    )
