"""Members' scores against their drivers, where the matcher kept no such pair."""

import pyarrow as pa

from onefold.engines import Table, union
from onefold.stages.compare import compare_pairs
from onefold.stages.inputs import DIGESTED, Inputs
from onefold.stages.updates import CHANGES

DRIVER_SCORES = pa.schema({"record_id": pa.string(), "score": pa.float64()})


def compare_drivers(inputs: Inputs) -> Table:
    engine, members = inputs.engine, inputs.table("members").select("digest")
    digest = inputs.digest(members, inputs.table("fits"))
    if inputs.last_result(pa.schema([*DRIVER_SCORES, *DIGESTED]), digest):
        return engine.empty(CHANGES)
    found = [engine.empty(DRIVER_SCORES)]
    for own in inputs.by_entity_type():
        unscored = own.table("members").where("unscored_driver_id is not null")
        for name, matcher in own.entity_type.matchers.items():
            linked = unscored.where(link_matcher=name)
            pairs = linked.select(left_id="record_id", right_id="unscored_driver_id")
            if (pairs := pairs.cached()).count():
                compared = compare_pairs(own, matcher, pairs)
                found.append(compared.select("score", record_id="left_id"))
    return union(found).query(
        f"select *, {engine.literal(digest)} as inputs_digest from this"
    )
