"""What the ledger's events after a given one do to the entities."""

from dataclasses import dataclass
from typing import Literal

from onefold.inspection.warehouse import Warehouse

Kind = Literal["merge", "split", "new", "growth", "retirement"]

MOST_RECORDS = 3
EVENTS = "(from $onefold__ledger where seq > $last_seq)"
# Each record that comes, goes or moves, and the records that stay in the entities concerned.
PLACEMENTS = f"""
    with moves as (
        select entity_type, record_id, entity_id as old_id, related_entity_id as new_id
        from {EVENTS} where event_type = 'MEMBERSHIP_ENDED'
        union all
        select entity_type, record_id, null, entity_id
        from {EVENTS} where event_type = 'MEMBERSHIP_ACCEPTED' and related_entity_id is null
    )
    from moves
    union all
    select entity_type, record_id, entity_id, entity_id
    from $onefold__memberships
    where valid_from_seq <= $last_seq and valid_to_seq is null
        and entity_id in (select unnest([old_id, new_id]) from moves)
"""


@dataclass(frozen=True)
class Totals:
    """`retired_ids` includes those that a merge retires."""

    entity_type: str
    merges: int
    splits: int
    new_ids: int
    restored_ids: int
    retired_ids: int
    added_records: int
    removed_records: int
    moved_records: int


@dataclass(frozen=True)
class Flow:
    """The records that pass from one id to another, with the first few of them.

    An id is None for records that are added or removed.
    """

    old_id: str | None
    new_id: str | None
    record_count: int
    record_ids: list[str]


@dataclass(frozen=True)
class ChangedEntity:
    """The flows are those out of a split or retired entity, and into any other. The largest is first."""

    kind: Kind
    entity_type: str
    entity_id: str
    flows: list[Flow]


def read_last_seq(warehouse: Warehouse) -> int:
    (row,) = warehouse.rows("select max(seq) as seq from $onefold__ledger")
    return row["seq"] or 0


def read_totals(warehouse: Warehouse, last_seq: int) -> list[Totals]:
    """Those of each entity type in which an id or a record changes."""
    rows = warehouse.rows(
        f"""
        select
            entity_type,
            count(*) filter (event_type = 'ENTITY_MERGED') as merges,
            count(distinct entity_id) filter (event_type = 'ENTITY_SPLIT') as splits,
            count(*) filter (event_type = 'ENTITY_CREATED') as new_ids,
            count(*) filter (event_type = 'ENTITY_RESTORED') as restored_ids,
            count(*) filter (event_type in ('ENTITY_MERGED', 'ENTITY_RETIRED')) as retired_ids,
            count(*) filter (event_type = 'MEMBERSHIP_ACCEPTED' and related_entity_id is null)
                as added_records,
            count(*) filter (event_type = 'MEMBERSHIP_ENDED' and related_entity_id is null)
                as removed_records,
            count(related_entity_id) filter (event_type = 'MEMBERSHIP_ENDED') as moved_records
        from {EVENTS}
        group by entity_type
        having added_records + removed_records + moved_records > 0
        order by entity_type
        """,
        last_seq=last_seq,
    )
    return [Totals(**row) for row in rows]


def read_largest_changes(
    warehouse: Warehouse, last_seq: int, most: int
) -> list[ChangedEntity]:
    """A merge or a split counts all of its records, and any other change those that come or go."""
    rows = warehouse.rows(
        f"""
        with placements as materialized ({PLACEMENTS}),

        changes as (
            select distinct
                if(event_type = 'ENTITY_MERGED', related_entity_id, entity_id) as entity_id,
                case event_type
                    when 'ENTITY_MERGED' then 'merge'
                    when 'ENTITY_SPLIT' then 'split'
                    else 'retirement'
                end as kind
            from {EVENTS}
            where event_type in ('ENTITY_MERGED', 'ENTITY_SPLIT', 'ENTITY_RETIRED')
        ),

        arrivals as (
            select new_id as entity_id, if(count(old_id) = 0, 'new', 'growth') as kind
            from placements
            where new_id is not null and new_id not in (select entity_id from changes where kind = 'merge')
            group by new_id
            having count(old_id) < count(*)
        ),

        members as (
            from changes join placements on entity_id = old_id where kind != 'merge'
            union all by name
            from (from changes where kind = 'merge' union all from arrivals)
            join placements on entity_id = new_id
        ),

        largest as (
            select kind, entity_id, count(*) filter (kind != 'growth' or old_id is null) as size
            from members
            group by kind, entity_id
            order by size desc, kind not in ('merge', 'split'), entity_id, kind
            limit $most
        ),

        flows as (
            select
                kind, entity_type, entity_id, size, old_id, new_id,
                count(*) as record_count, min(record_id, {MOST_RECORDS}) as record_ids
            from members join largest using (kind, entity_id)
            group by all
        )

        select kind, entity_type, entity_id, list(
            struct_pack(old_id, new_id, record_count, record_ids)
            order by
                old_id is null or new_id is null, record_count desc,
                old_id is distinct from new_id, record_ids
        ) as flows
        from flows
        group by kind, entity_type, entity_id, size
        order by size desc, kind not in ('merge', 'split'), entity_id, kind
        """,
        last_seq=last_seq,
        most=most,
    )
    return [
        ChangedEntity(**row | {"flows": [Flow(**flow) for flow in row["flows"]]})
        for row in rows
    ]


def read_old_ids(
    warehouse: Warehouse, last_seq: int, record_ids: list[str]
) -> dict[str, str]:
    """The entity that each of the records had before the events, if it had one."""
    rows = warehouse.rows(
        """
        select record_id, entity_id from $onefold__memberships
        where record_id in $ids and valid_from_seq <= $last_seq
            and coalesce(valid_to_seq > $last_seq, true)
        """,
        ids=record_ids,
        last_seq=last_seq,
    )
    return {row["record_id"]: row["entity_id"] for row in rows}
