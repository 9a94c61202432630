"""Scored pairs to clusters."""

from typing import Any

import pyarrow as pa

from onefold.engines.parcels import Addressed, Parcels
from onefold.limits import require_bounded_entities
from onefold.shards.together import Tables
from onefold.stages import tables
from onefold.stages.inputs import Inputs
from onefold.stages.pipeline import Pipeline, in_pipelines, stored_scores


def cluster_records(inputs: Inputs) -> Any:
    clusters: Parcels[pa.Table] = inputs.engine.parcels()
    for workload in inputs.workloads():
        clusters += in_pipelines(_clusterings, workload, stored_scores(workload))
    return inputs.engine.result(tables.CLUSTERS, clusters)


def _clusterings(shard: int, pipeline: Pipeline, _: Tables) -> Addressed[pa.Table]:
    records, entity_type = pipeline.records, pipeline.records.entity_type
    for name in entity_type.resolvers:
        resolution = pipeline.resolution(name)
        require_bounded_entities(records, name, resolution.clusters)
        yield (
            shard,
            tables.table_of(
                tables.CLUSTERS,
                len(records),
                entity_type=entity_type.name,
                resolver=name,
                is_final=name == entity_type.final_resolver,
                record_id=records.ids,
                cluster_id=records.ids.take(resolution.clusters),
                is_provisional=resolution.is_provisional,
            ),
        )
