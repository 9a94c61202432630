"""Moving through the reviews, of which there may be too many to read at once."""

from collections.abc import Collection

from onefold.inspection.reading.reviews import Review, read_reviews
from onefold.inspection.warehouse import Warehouse

SHOWN_BEFORE, SHOWN_AFTER = 5, 24


def next_open(
    warehouse: Warehouse, entity_type: str | None, rank: int, answered: Collection[str]
) -> str | None:
    """The first unanswered review after a rank, or else the first of all."""
    rows = warehouse.rows(
        """
        select review_id from $onefold__reviews
        where
            ($type is null or entity_type = $type)
            and review_id not in (select unnest($answered::text[]))
        order by review_rank <= $rank, review_rank limit 1
        """,
        type=entity_type,
        rank=rank,
        answered=list(answered),
    )
    return next((row["review_id"] for row in rows), None)


def reviews_around(
    warehouse: Warehouse, entity_type: str | None, rank: int
) -> list[Review]:
    rows = warehouse.rows(
        """
        with queue as (from $onefold__reviews where $type is null or entity_type = $type)
        (select review_id from queue where review_rank < $rank order by review_rank desc limit $before)
        union all
        (select review_id from queue where review_rank >= $rank order by review_rank limit $after + 1)
        """,
        type=entity_type,
        rank=rank,
        before=SHOWN_BEFORE,
        after=SHOWN_AFTER,
    )
    return read_reviews(warehouse, review_ids=[row["review_id"] for row in rows])
