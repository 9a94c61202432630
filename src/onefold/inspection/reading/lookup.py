"""Finding the records, entities and reviews that a user names."""

import re
from collections.abc import Collection

from onefold.errors import OnefoldError
from onefold.inspection.errors import NotFoundError
from onefold.inspection.reading.records import Record, read_records
from onefold.inspection.reading.reviews import Review, read_reviews
from onefold.inspection.warehouse import Warehouse
from onefold.settings import Settings

MOST_HINTS = 3


def find_records(
    warehouse: Warehouse, settings: Settings, names: list[str], entity_type: str | None
) -> list[Record]:
    """The records named as source:key or by id. One row can be of several types."""
    require_entity_type(settings, entity_type)
    types = list(settings.entity_types) if entity_type is None else [entity_type]
    found = [_ids_by_type(warehouse, settings, name, types) for name in names]
    shared = [each for each in types if all(each in ids for ids in found)]
    records = []
    for name, ids in zip(names, found, strict=True):
        chosen, *others = shared or ids
        if others:
            raise OnefoldError(
                f"{name} is a record of several entity types: "
                f"{', '.join([chosen, *others])}. Choose one with --entity-type."
            )
        read = read_records(warehouse, settings.entity_types[chosen], [ids[chosen]])
        records.append(read[ids[chosen]])
    return records


def find_entity_id(
    warehouse: Warehouse, settings: Settings, name: str, entity_type: str | None
) -> tuple[str, str]:
    """The id that an entity id or a record names, and where that id leads today."""
    for row in warehouse.rows(
        "from $onefold__entities where entity_id = $id", id=name.strip().lower()
    ):
        return row["entity_id"], row["current_entity_id"] or row["entity_id"]
    try:
        (record,) = find_records(warehouse, settings, [name], entity_type)
    except NotFoundError:
        if re.fullmatch(r"[0-9a-fA-F]{12,}", name.strip()):
            raise NotFoundError(f"No entity has the id {name}.") from None
        raise
    if record.entity_id is None:
        raise NotFoundError(
            f"{record.label} has no entity. It is an event with no usable identifier, "
            "or newer than the last commit."
        )
    return record.entity_id, record.entity_id


def find_reviews(
    warehouse: Warehouse,
    settings: Settings,
    ids: Collection[str],
    entity_type: str | None,
) -> list[Review]:
    """The open reviews with these ids or, if none is given, all of them."""
    require_entity_type(settings, entity_type)
    reviews = read_reviews(warehouse, entity_type=entity_type, review_ids=ids or None)
    if unknown := set(ids) - {review.review_id for review in reviews}:
        raise NotFoundError(f"No open review has the id {min(unknown)}.")
    return reviews


def require_entity_type(settings: Settings, name: str | None) -> None:
    if name is not None and name not in settings.entity_types:
        known = ", ".join(settings.entity_types) or "none"
        raise OnefoldError(
            f"There is no entity type '{name}'. The project has: {known}."
        )


def _ids_by_type(
    warehouse: Warehouse, settings: Settings, name: str, types: list[str]
) -> dict[str, str]:
    rows = warehouse.rows(
        """
        select entity_type, record_id from $onefold__observations
        where entity_type in $types and $name in (source_name || ':' || record_key, record_id)
        """,
        types=types,
        name=name,
    )
    if not rows:
        hint = _hint(warehouse, settings, name, types)
        raise NotFoundError(f"There is no record {name}. {hint}")
    return {row["entity_type"]: row["record_id"] for row in rows}


def _hint(warehouse: Warehouse, settings: Settings, name: str, types: list[str]) -> str:
    source, _, key = name.partition(":")
    if any(source in settings.entity_types[each].lookups for each in types):
        return (
            f"'{source}' is a look-up source, so its records are in no entity. Read "
            "onefold__lookups, or give the record's values to: onefold find"
        )
    near = warehouse.rows(
        """
        select distinct source_name || ':' || record_key as label
        from $onefold__observations
        where entity_type in $types and ltrim(lower(trim(record_key)), '0') = ltrim($key, '0')
        order by lower(source_name) != $source, label
        limit $most
        """,
        types=types,
        source=source.lower(),
        key=(key or name).strip().lower(),
        most=MOST_HINTS,
    )
    if near:
        return f"Did you mean {' or '.join(row['label'] for row in near)}?"
    sources = {each for type_ in types for each in settings.entity_types[type_].sources}
    if source not in sources:
        known = ", ".join(sorted(sources)) or "none"
        return f"Name a record as source:key. The sources are: {known}."
    return (
        "The source's filter may leave it out, or it may be newer than the last build."
    )
