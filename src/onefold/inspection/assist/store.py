"""The suggestions, kept in the warehouse so that a build can purge them."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Literal

from onefold.inspection.warehouse import Warehouse

Verdict = Literal["same", "different", "related", "unsure"]

# Each with its inverse. The ledger keeps a relation for good, so a model may not
# make up its own.
RELATIONS = {
    "same_household_as": "same_household_as",
    "subsidiary_of": "parent_of",
    "parent_of": "subsidiary_of",
    "brand_of": "owns_brand",
    "owns_brand": "brand_of",
    "same_group_as": "same_group_as",
    "related_to": "related_to",
}


@dataclass(frozen=True)
class Suggestion:
    """A row of onefold__suggestions. With no `verdict`, `reason` says what was wrong.

    The left entity is the `relation` of the right one.
    """

    suggestion_id: str
    entity_type: str
    review_id: str
    left_entity_id: str
    right_entity_id: str
    verdict: Verdict | None
    relation: str | None
    confidence: float | None
    reason: str
    endpoint: str
    model: str
    request: str
    response: str
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    suggested_at: datetime
    question_digest: str
    observation_ids: str

    def credit(self, person: str) -> str:
        """The `author` of a judgement that accepts this suggestion."""
        return f"{person}, accepting a suggestion by {self.model}"

    def seen_from(self, left_entity_id: str) -> "Suggestion":
        if left_entity_id == self.left_entity_id:
            return self
        return replace(
            self,
            left_entity_id=self.right_entity_id,
            right_entity_id=self.left_entity_id,
            relation=self.relation and RELATIONS[self.relation],
        )


def read_suggestions(
    warehouse: Warehouse, review_ids: Collection[str]
) -> dict[str, Suggestion]:
    """The latest suggestion with a verdict for each open review, with the review's sides."""
    rows = warehouse.rows(
        """
        select suggestions.*, reviews.left_entity_id as review_left
        from $onefold__suggestions as suggestions
        inner join $onefold__reviews as reviews using (review_id)
        where review_id in $ids and verdict is not null
        order by suggested_at
        """,
        ids=list(review_ids),
    )
    lefts = [row.pop("review_left") for row in rows]
    return {
        row["review_id"]: Suggestion(**row).seen_from(left)
        for row, left in zip(rows, lefts, strict=True)
    }


def read_responses(warehouse: Warehouse, digests: Collection[str]) -> list[Suggestion]:
    """All that these questions were ever answered with, oldest first."""
    rows = warehouse.rows(
        "from $onefold__suggestions where question_digest in $ids order by suggested_at",
        ids=list(digests),
    )
    return [Suggestion(**row) for row in rows]


def add_suggestion(warehouse: Warehouse, suggestion: Suggestion) -> bool:
    """Store it, unless a build has since erased a row that it quotes."""
    quoted = set(suggestion.observation_ids.split())
    present = warehouse.table(
        "select observation_id from $onefold__observations where observation_id in $ids",
        ids=list(quoted),
    )
    if len(present) < len(quoted):
        return False
    warehouse.insert("onefold__suggestions", asdict(suggestion))
    return True
