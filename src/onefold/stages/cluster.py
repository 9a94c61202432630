"""Scored pairs to clusters."""

from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

from onefold import engine
from onefold.settings import EntityType, Matcher, Settings
from onefold.stages import tables
from onefold.stages.load import load_judgements, load_records
from onefold.stages.pipeline import VOTE_COLUMNS, Pipeline


@dataclass(frozen=True)
class ResolverInputs:
    cleaned_records: engine.Relation
    filtered_identifiers: engine.Relation
    scores: engine.Relation
    judgements: engine.Relation

    def pipeline(self, entity_type: EntityType) -> Pipeline:
        """One that reads the stored scores."""
        records = load_records(
            entity_type,
            self.cleaned_records,
            self.filtered_identifiers,
            entity_type.unique_attributes,
        )

        def stored(_: Pipeline, matcher: Matcher) -> Iterator[pa.Table]:
            own = engine.where(
                self.scores, entity_type=entity_type.name, matcher=matcher.name
            )
            return map(pa.table, engine.partitions(engine.select(own, VOTE_COLUMNS)))

        return Pipeline(records, load_judgements(records, self.judgements), stored)


def cluster_records(settings: Settings, inputs: ResolverInputs) -> pa.Table:
    def clusterings(entity_type: EntityType) -> Iterator[pa.Table]:
        pipeline = inputs.pipeline(entity_type)
        records = pipeline.records
        for resolver in entity_type.resolvers.values():
            resolution = pipeline.resolution(resolver.name)
            yield tables.table_of(
                tables.CLUSTERS,
                len(records),
                entity_type=entity_type.name,
                resolver=resolver.name,
                is_final=resolver.name == entity_type.final_resolver,
                record_id=records.ids,
                cluster_id=records.ids.take(resolution.clusters),
                is_provisional=resolution.is_provisional,
            )

    return tables.stack(
        tables.CLUSTERS,
        (
            table
            for each in settings.entity_types.values()
            for table in clusterings(each)
        ),
    )
