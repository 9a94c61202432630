"""All that is known of one entity."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from onefold.inspection.errors import NotFoundError
from onefold.inspection.reading.history import HistoryEntry, read_history
from onefold.inspection.reading.links import (
    AppliedJudgement,
    Link,
    read_judgements,
    read_links,
)
from onefold.inspection.reading.members import Member, read_members
from onefold.inspection.reading.records import values_of
from onefold.inspection.reading.reviews import (
    Relationship,
    Review,
    read_relationships,
    read_reviews,
)
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType, Settings


@dataclass(frozen=True)
class Support:
    """The spellings of one cleaned value, most used first, and who has it."""

    cleaned: str
    spellings: tuple[str, ...]
    record_count: int
    sources: tuple[str, ...]


@dataclass(frozen=True)
class GoldenValue:
    """`texts` has an array's elements. An average comes from no one record."""

    texts: tuple[str, ...]
    source_name: str | None
    record_key: str | None


@dataclass(frozen=True)
class Entity:
    """A retired entity has only its history, and `current_entity_id` leads on.

    `members` and `links` stop at a limit. `record_count` and `support` cover all.
    """

    entity_type: str
    entity_id: str
    state: str
    current_entity_id: str | None
    record_count: int
    golden: Mapping[str, GoldenValue]
    support: Mapping[str, list[Support]]
    members: list[Member]
    links: list[Link]
    judgements: list[AppliedJudgement]
    relationships: list[Relationship]
    reviews: list[Review]
    history: list[HistoryEntry]


def read_entity(
    warehouse: Warehouse, settings: Settings, entity_id: str, most_members: int
) -> Entity:
    found = warehouse.rows(
        """
        select entity_type, entity_id, state, current_entity_id, record_count
        from $onefold__entities where entity_id = $id
        """,
        id=entity_id,
    )
    if not found:
        raise NotFoundError(f"No entity has the id {entity_id}.")
    entity_type = settings.entity_types.get(found[0]["entity_type"])
    if entity_type is None:
        raise NotFoundError(
            f"Entity {entity_id} is a {found[0]['entity_type']}, "
            "and the settings no longer have that entity type."
        )
    members = read_members(warehouse, entity_type, entity_id, most_members)
    return Entity(
        **found[0],
        golden=_read_golden(warehouse, entity_type, entity_id),
        support=read_support(warehouse, entity_type, entity_id),
        members=members,
        links=read_links(warehouse, entity_type, [m.record.record_id for m in members]),
        judgements=read_judgements(warehouse, [entity_id]),
        relationships=read_relationships(warehouse, entity_id),
        reviews=read_reviews(warehouse, entity_id=entity_id),
        history=read_history(warehouse, entity_id),
    )


def _read_golden(
    warehouse: Warehouse, entity_type: EntityType, entity_id: str
) -> dict[str, GoldenValue]:
    origins = {
        row["attribute"]: (row["source_name"], row["record_key"])
        for row in warehouse.rows(
            "from $onefold__golden_values where entity_id = $id", id=entity_id
        )
    }
    return {
        name: GoldenValue(
            tuple(map(str, value if isinstance(value, list) else [value])),
            *origins.get(name, (None, None)),
        )
        for record in warehouse.rows(
            "from $onefold__golden_records where entity_id = $id", id=entity_id
        )
        for name in entity_type.attributes
        if (value := record.get(name)) is not None
    }


def read_support(
    warehouse: Warehouse, entity_type: EntityType, entity_id: str
) -> dict[str, list[Support]]:
    """Each attribute's values in an entity, most used first."""
    table = warehouse.table(
        """
        select *, count(*) over (partition by source_name, fingerprint) as _onefold_copies
        from $onefold__observations
        where record_id in (select record_id from $onefold__crosswalk where entity_id = $id)
        qualify row_number() over (partition by source_name, fingerprint) = 1
        """,
        id=entity_id,
    )
    rows = zip(
        values_of(entity_type, table),
        table["source_name"].to_pylist(),
        table["_onefold_copies"].to_pylist(),
        strict=True,
    )
    spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    sources = defaultdict(set)
    for row, source, copies in rows:
        for name, values in row.items():
            for cleaned, text in {v.cleaned: v.text for v in values}.items():
                if cleaned is not None:
                    spellings[name, cleaned][text] += copies
                    sources[name, cleaned].add(source)

    support: dict[str, list[Support]] = {name: [] for name in entity_type.attributes}
    for key in sorted(spellings, key=lambda key: (-spellings[key].total(), key)):
        counts = spellings[key]
        texts = sorted(counts, key=lambda text: (-counts[text], text))
        support[key[0]].append(
            Support(key[1], tuple(texts), counts.total(), tuple(sorted(sources[key])))
        )
    return support
