"""Entities in a line each, as lists and headings show them."""

from collections.abc import Collection
from dataclasses import dataclass

from onefold.inspection.reading.records import Record
from onefold.inspection.warehouse import Row, Warehouse
from onefold.settings import EntityType, Settings

NAME_TYPES = ("person_name", "organization_name", "given_name", "family_name")


@dataclass(frozen=True)
class Summary:
    entity_type: str
    entity_id: str
    state: str
    current_entity_id: str | None
    record_count: int
    title: str
    details: list[str]


def read_summaries(
    warehouse: Warehouse, settings: Settings, entity_ids: Collection[str]
) -> dict[str, Summary]:
    rows = warehouse.rows(
        """
        select entities, golden
        from (from $onefold__entities where entity_id in $ids) as entities
        left join (from $onefold__golden_records where entity_id in $ids) as golden
            on entities.entity_id = golden.entity_id
        """,
        ids=list(entity_ids),
    )
    return {row["entities"]["entity_id"]: _summary(settings, **row) for row in rows}


def record_title(entity_type: EntityType, record: Record) -> str:
    values = {name: record.accepted(name) for name in entity_type.attributes}
    return _phrases(entity_type, values)[0]


def _summary(settings: Settings, entities: Row, golden: Row | None) -> Summary:
    entity_type = settings.entity_types.get(entities["entity_type"])
    title, *details = _phrases(entity_type, golden) if entity_type and golden else [""]
    return Summary(
        entities["entity_type"],
        entities["entity_id"],
        entities["state"],
        entities["current_entity_id"],
        entities["record_count"],
        title or f"{entities['entity_type']} {entities['entity_id'][:8]}",
        details,
    )


def _phrases(entity_type: EntityType, golden: Row) -> list[str]:
    """The entity's values. The first is its name, if it has one."""
    texts = {
        name: str(value[0] if isinstance(value, list) else value).strip()
        for name in entity_type.attributes
        if (value := golden.get(name)) not in (None, [])
    }
    types = {name: entity_type.attributes[name].type for name in texts}
    names = [name for name in texts if types[name] in NAME_TYPES]
    if names and types[names[0]] in ("given_name", "family_name"):
        parts = [name for name in names if types[name] in ("given_name", "family_name")]
    else:
        parts = names[:1] or list(texts)[:1]
    return [" ".join(texts.pop(name) for name in parts), *texts.values()]
