"""What the ledger says of one entity, and of former names."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from onefold.inspection.reading.records import RecordName
from onefold.inspection.warehouse import Warehouse


@dataclass(frozen=True)
class HistoryEntry:
    """A commit's events of one kind, such as all the records that a merge brought.

    The entity in question is `entity_id` or `related_entity_id`. `reason` is a
    membership's (new, returned, merged, split, gone) or a relationship's relation.
    """

    seq: int
    commit_id: str
    recorded_at: datetime
    event_type: str
    entity_id: str
    related_entity_id: str | None
    reason: str | None
    event_count: int


def read_history(warehouse: Warehouse, entity_id: str) -> list[HistoryEntry]:
    """The changes to an entity, oldest first."""
    rows = warehouse.rows(
        """
        select
            min(seq) as seq,
            commit_id,
            recorded_at,
            event_type,
            entity_id,
            related_entity_id,
            coalesce(decision ->> 'reason', decision ->> 'relation') as reason,
            count(*) as event_count
        from (
            -- With "or", neither filter would reach the scan.
            from $onefold__ledger where entity_id = $id
            union
            from $onefold__ledger where related_entity_id = $id and record_id is null
        )
        where commit_id in (
            select commit_id from $onefold__ledger where event_type = 'COMMIT_CLOSED'
        )
        group by all
        order by 1
        """,
        id=entity_id,
    )
    return [HistoryEntry(**row) for row in rows]


def read_latest_names(warehouse: Warehouse) -> Callable[[RecordName], RecordName]:
    """A function that replaces a former name of an entity type or a source."""
    (row,) = warehouse.rows(
        """
        select max_by(decision, seq) as names from $onefold__ledger
        where event_type = 'NAMES_CHANGED'
        """
    )
    latest = {
        (type_name, source_name): (entity_type["names"][-1], source["names"][-1])
        for entity_type in json.loads(row["names"] or "[]")
        for source in entity_type["sources"]
        for type_name in entity_type["names"]
        for source_name in source["names"]
    }

    def renamed(name: RecordName) -> RecordName:
        written = name.entity_type, name.source
        entity_type, source = latest.get(written, written)
        return RecordName(entity_type, source, name.key)

    return renamed
