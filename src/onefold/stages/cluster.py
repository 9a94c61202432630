"""Scored pairs to clusters."""

from collections.abc import Iterable, Iterator, Mapping

import pyarrow as pa

from onefold.engines import Table, union
from onefold.matchers.scores import PAIRS
from onefold.primitives.tables import table_of
from onefold.records.limits import require_bounded_entities
from onefold.stages.inputs import DIGESTED, UNCHANGED, Inputs, TypeInputs
from onefold.stages.resolving import WEIGHED, Pipeline, map_pipelines, stored_scores

CLUSTERS = pa.schema(
    {
        "entity_type": pa.string(),
        "resolver": pa.string(),
        "is_final": pa.bool_(),
        "record_id": pa.string(),
        "cluster_id": pa.string(),
        "is_provisional": pa.bool_(),
    }
)


def cluster_records(inputs: Inputs) -> Table:
    engine, schema = inputs.engine, pa.schema([*CLUSTERS, *DIGESTED])
    digest = inputs.digest(
        inputs.table("scores").select("matcher", *PAIRS.names, *WEIGHED)
    )
    if inputs.is_unchanged(schema, digest):
        return engine.empty(UNCHANGED)
    by_type = (
        clusters_by(own, list(own.entity_type.resolvers), stored_scores(own))
        for own in inputs.by_entity_type()
    )
    clusters = union([engine.empty(CLUSTERS), *by_type])
    return clusters.query(
        f"select *, {engine.literal(digest)} as inputs_digest from this"
    )


def clusters_by(
    inputs: TypeInputs, resolvers: Iterable[str], scores: Mapping[str, Table]
) -> Table:
    entity_type = inputs.entity_type

    def cluster(pipeline: Pipeline) -> Iterator[pa.Table]:
        ids = pipeline.records.ids
        for name in resolvers:
            resolution = pipeline.resolution(name)
            require_bounded_entities(entity_type, name, ids, resolution.clusters)
            yield table_of(
                CLUSTERS,
                len(ids),
                entity_type=entity_type.name,
                resolver=name,
                is_final=name == entity_type.final_resolver,
                record_id=ids,
                cluster_id=ids.take(resolution.clusters),
                is_provisional=resolution.is_provisional,
            )

    return map_pipelines(cluster, CLUSTERS, inputs, scores)
