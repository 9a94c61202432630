"""Members' scores against their drivers, where the matcher kept no such pair."""

from typing import Any

import pyarrow as pa

from onefold.engines.parcels import Parcels
from onefold.stages.compare import compare_pairs
from onefold.stages.inputs import Inputs

DRIVER_SCORES = pa.schema({"record_id": pa.string(), "score": pa.float64()})


def compare_drivers(inputs: Inputs) -> Any:
    found: Parcels[pa.Table] = inputs.engine.parcels()
    for workload in inputs.workloads():
        unscored = workload.rows("members").where_present("unscored_driver_id")
        for name, matcher in workload.entity_type.matchers.items():
            own = unscored.where(link_matcher=name)
            pairs = own.select(
                left_id="record_id", right_id="unscored_driver_id"
            ).kept()
            if pairs.count():
                found += compare_pairs(workload, matcher, pairs)
    scores = found.map(
        lambda table: pa.table([table["left_id"], table["score"]], schema=DRIVER_SCORES)
    )
    return inputs.engine.result(DRIVER_SCORES, scores)
