"""Members' scores against their drivers, where the matcher kept no such pair."""

import pyarrow as pa

from onefold import engine
from onefold.settings import Settings
from onefold.stages.compare import PAIR_COLUMNS, Stored, compare_pairs

MEMBER_COLUMNS = "entity_type", "link_matcher", "record_id", "unscored_driver_id"


def compare_drivers(
    settings: Settings, stored: Stored, members: engine.Relation
) -> pa.Table:
    unscored = engine.where_present(members, "unscored_driver_id")
    pairs = engine.whole(engine.select(unscored, MEMBER_COLUMNS))
    pairs = pairs.rename_columns(PAIR_COLUMNS)
    scores = compare_pairs(settings, stored, pairs)["score"]
    return pa.table({"record_id": pairs["left_id"], "score": scores})
