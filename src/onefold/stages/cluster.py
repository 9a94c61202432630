"""Scored pairs to clusters."""

from typing import Any

import numpy as np
import pyarrow as pa

from onefold.engines.parcels import Addressed, Parcels
from onefold.errors import OnefoldError
from onefold.primitives.arrays import Ints
from onefold.records import Records
from onefold.shards.together import Tables
from onefold.stages import tables
from onefold.stages.inputs import Inputs
from onefold.stages.pipeline import Pipeline, in_pipelines, stored_scores

LARGEST_ENTITY = 10_000_000


def cluster_records(inputs: Inputs) -> Any:
    clusters: Parcels[pa.Table] = inputs.engine.parcels()
    for workload in inputs.workloads():
        clusters += in_pipelines(_clusterings, workload, stored_scores(workload))
    return inputs.engine.result(tables.CLUSTERS, clusters)


def _clusterings(shard: int, pipeline: Pipeline, _: Tables) -> Addressed[pa.Table]:
    records, entity_type = pipeline.records, pipeline.records.entity_type
    for name in entity_type.resolvers:
        resolution = pipeline.resolution(name)
        _require_bounded(records, name, resolution.clusters)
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


def _require_bounded(records: Records, resolver: str, clusters: Ints) -> None:
    sizes = np.bincount(clusters)
    if sizes.max(initial=0) > LARGEST_ENTITY:
        raise OnefoldError(
            f"Resolver '{resolver}' of '{records.entity_type.name}' joins {sizes.max():,} "
            f"records into one entity, over the limit of {LARGEST_ENTITY:,}. One has the "
            f"record_id {records.ids[sizes.argmax()]}. Find the value that they share in "
            "edge_distributions and exclude it, or filter repeated events from the source."
        )
