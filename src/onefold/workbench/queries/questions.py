"""Every record that an answer about some entities binds."""

from collections.abc import Sequence

from onefold.inspection.reading.members import EVENTS_LAST
from onefold.inspection.reading.records import RecordName
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType
from onefold.workbench.judgements.question import Pair, Question
from onefold.workbench.spanning import spanning

# Each bound record is a row of the seed, which people review in git.
MOST_BOUND = 5000


def read_question(
    warehouse: Warehouse,
    entity_type: EntityType,
    entity_ids: Sequence[str],
    pair: Pair | None = None,
) -> Question:
    members = warehouse.rows(
        f"""
        select entity_id, record_id, source_name, record_key
        from $onefold__crosswalk where entity_id in $ids
        qualify row_number() over (partition by entity_id order by {EVENTS_LAST}) <= $most
        order by list_position($ids, entity_id), {EVENTS_LAST}
        """,
        ids=list(entity_ids),
        events=entity_type.event_sources,
        most=MOST_BOUND,
    )
    entities = [
        [
            RecordName(entity_type.name, row["source_name"], row["record_key"])
            for row in members
            if row["entity_id"] == entity_id
        ]
        for entity_id in entity_ids
    ]
    ids = [row["record_id"] for row in members]
    return Question(entities, pair, _spanning_links(warehouse, ids))


def _spanning_links(warehouse: Warehouse, ids: list[str]) -> list[tuple[int, int]]:
    """The strongest scored pairs that close no cycle, by their records' places."""
    pairs = warehouse.rows(
        """
        select left_id, right_id from $onefold__scores
        where left_id in (select unnest($ids::text[])) and right_id in (select unnest($ids::text[]))
        order by score desc, weight_bits desc, left_id, right_id
        """,
        ids=ids,
    )
    places = {record_id: place for place, record_id in enumerate(ids)}
    return list(
        spanning((places[each["left_id"]], places[each["right_id"]]) for each in pairs)
    )
