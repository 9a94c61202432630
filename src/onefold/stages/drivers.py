"""Members' scores against their drivers, where the matcher kept no such pair."""

import pyarrow as pa
import pyarrow.compute as pc

from onefold import engine
from onefold.settings import Settings
from onefold.stages import tables
from onefold.stages.compare import PAIR_COLUMNS, Stored, compare_pairs

MEMBER_COLUMNS = "entity_type", "link_matcher", "record_id", "unscored_driver_id"
PAIRS = pa.schema(dict.fromkeys(PAIR_COLUMNS, pa.string()))


def compare_drivers(
    settings: Settings, stored: Stored, members: engine.Relation
) -> pa.Table:
    pairs = tables.stack(
        PAIRS,
        (
            engine.read(members, name, MEMBER_COLUMNS)
            .filter(pc.field("unscored_driver_id").is_valid())
            .rename_columns(PAIR_COLUMNS)
            for name in settings.entity_types
        ),
    )
    scores = compare_pairs(settings, stored, pairs)["score"]
    return pa.table({"record_id": pairs["left_id"], "score": scores})
