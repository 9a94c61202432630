"""The records that stand for an entity where not all of them fit."""

from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType


def read_first_members(
    warehouse: Warehouse, entity_type: EntityType, entity_id: str, most: int
) -> list[str]:
    """Their ids, with events last."""
    rows = warehouse.rows(
        """
        select record_id from $onefold__crosswalk where entity_id = $id
        order by source_name in $events, source_name, record_key limit $most
        """,
        id=entity_id,
        events=[name for name, source in entity_type.sources.items() if source.events],
        most=most,
    )
    return [row["record_id"] for row in rows]
