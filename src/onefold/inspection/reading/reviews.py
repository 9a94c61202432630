"""Open questions and relationships between entities."""

from collections.abc import Collection
from dataclasses import dataclass, fields

from onefold.inspection.reading.records import RecordName
from onefold.inspection.warehouse import Warehouse


@dataclass(frozen=True)
class Review:
    review_id: str
    review_rank: int
    entity_type: str
    impact: int
    left_entity_id: str
    right_entity_id: str
    left_source: str
    left_key: str
    right_source: str
    right_key: str
    score: float | None
    reason: str

    @property
    def is_inside_one_entity(self) -> bool:
        return self.left_entity_id == self.right_entity_id

    @property
    def pair(self) -> tuple[RecordName, RecordName]:
        return (
            RecordName(self.entity_type, self.left_source, self.left_key),
            RecordName(self.entity_type, self.right_source, self.right_key),
        )


@dataclass(frozen=True)
class Relationship:
    """`entity_id` is the `relation` of `related_entity_id`."""

    entity_id: str
    related_entity_id: str
    relation: str
    status: str
    reason: str | None


def read_reviews(
    warehouse: Warehouse,
    *,
    entity_id: str | None = None,
    entity_type: str | None = None,
    review_ids: Collection[str] | None = None,
) -> list[Review]:
    """The open reviews that meet all the conditions given, by rank."""
    rows = warehouse.rows(
        f"""
        select {_columns(Review)} from $onefold__reviews
        where
            ($entity_id is null or $entity_id in (left_entity_id, right_entity_id))
            and ($entity_type is null or entity_type = $entity_type)
            and ($ids is null or review_id in $ids)
        order by review_rank
        """,
        entity_id=entity_id,
        entity_type=entity_type,
        ids=None if review_ids is None else list(review_ids),
    )
    return [Review(**row) for row in rows]


def read_relationships(warehouse: Warehouse, entity_id: str) -> list[Relationship]:
    """An entity's relationships in both directions, the confirmed ones first."""
    rows = warehouse.rows(
        f"""
        select {_columns(Relationship)} from $onefold__relationships
        where $id in (entity_id, related_entity_id)
        order by status, entity_id, related_entity_id, relation
        """,
        id=entity_id,
    )
    return [Relationship(**row) for row in rows]


def _columns(row_type: type[Review | Relationship]) -> str:
    return ", ".join(field.name for field in fields(row_type))
