"""The records that stand for an entity, where not all of them fit. Events come last."""

from dataclasses import dataclass

from onefold.inspection.reading.records import Record, RecordName, read_records
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType

EVENTS_LAST = "source_name in $events, source_name, record_key"


@dataclass(frozen=True)
class Member:
    """A record, and its strongest match in the entity."""

    record: Record
    is_survivor: bool
    link: RecordName | None
    link_score: float | None


def read_members(
    warehouse: Warehouse, entity_type: EntityType, entity_id: str, most: int
) -> list[Member]:
    """The survivor first."""
    rows = warehouse.rows(
        f"""
        select record_id, is_survivor, link_source, link_key, link_score
        from $onefold__members where entity_id = $id
        order by is_survivor desc, {EVENTS_LAST} limit $most
        """,
        id=entity_id,
        events=entity_type.event_sources,
        most=most,
    )
    records = read_records(warehouse, entity_type, [row["record_id"] for row in rows])
    return [
        Member(
            records[row["record_id"]],
            row["is_survivor"],
            row["link_source"]
            and RecordName(entity_type.name, row["link_source"], row["link_key"]),
            row["link_score"],
        )
        for row in rows
        if row["record_id"] in records
    ]


def read_member_ids(
    warehouse: Warehouse, entity_type: EntityType, entity_id: str, most: int
) -> list[str]:
    rows = warehouse.rows(
        f"""
        select record_id from $onefold__crosswalk where entity_id = $id
        order by {EVENTS_LAST} limit $most
        """,
        id=entity_id,
        events=entity_type.event_sources,
        most=most,
    )
    return [row["record_id"] for row in rows]
