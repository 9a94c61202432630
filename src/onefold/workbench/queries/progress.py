"""How the judgements file stands to the last build."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from onefold.inspection.reading.records import locate
from onefold.inspection.warehouse import Warehouse
from onefold.workbench.judgements.judgement import COLUMNS, Judgement


@dataclass(frozen=True)
class Standing:
    """A judgement, and the entities that its records were in at the last build."""

    judgement: Judgement
    left_entity_id: str | None
    right_entity_id: str | None
    status: Literal["built", "waiting", "ignored", "withdrawn"]


@dataclass(frozen=True)
class Progress:
    """`answered` has the judgements that will close each review, by its id."""

    standings: list[Standing]
    answered: Mapping[str, list[Standing]]
    open_reviews: Mapping[str, int]

    @property
    def unbuilt(self) -> list[Standing]:
        return [s for s in self.standings if s.status in ("waiting", "withdrawn")]

    def about(self, entity_id: str) -> list[Standing]:
        return [
            each
            for each in self.standings
            if entity_id in (each.left_entity_id, each.right_entity_id)
        ]


def _read_built(warehouse: Warehouse) -> list[Judgement]:
    rows = warehouse.rows(f"select {', '.join(COLUMNS)} from $onefold__judgements")
    return [
        Judgement.from_cells({name: text or "" for name, text in row.items()})
        for row in rows
    ]


def read_progress(
    warehouse: Warehouse, in_file: Sequence[Judgement] | None
) -> Progress:
    """With no file to read, the built judgements stand in for it."""
    built = _read_built(warehouse)
    written = built if in_file is None else in_file
    built_effects, effects = ({each.effect for each in js} for js in (built, written))
    withdrawn = [each for each in built if each.effect not in effects]
    places = locate(
        warehouse, {n for each in (*written, *withdrawn) for n in each.pair}
    )
    entities = {name: place.entity_id for name, place in places.items()}

    standings = [
        Standing(each, entities.get(each.left), entities.get(each.right), "withdrawn")
        for each in withdrawn
    ]
    for each in written:
        left, right = entities.get(each.left), entities.get(each.right)
        # A build that a gate stopped has read the judgement, and changed no entity.
        is_built = each.effect in built_effects and (left == right) == each.is_same
        standings.append(
            Standing(each, left, right, "built" if is_built else "waiting")
            if left and right
            else Standing(each, left, right, "ignored")
        )
    return Progress(standings, *_reviews(warehouse, standings))


def _reviews(
    warehouse: Warehouse, standings: list[Standing]
) -> tuple[dict[str, list[Standing]], dict[str, int]]:
    by_pair = defaultdict(list)
    for each in standings:
        if each.status == "waiting":
            pair = sorted(map(str, (each.left_entity_id, each.right_entity_id)))
            by_pair["".join(pair)].append(each)
    rows = warehouse.rows(
        """
        with reviews as (
            select
                *,
                least(left_entity_id, right_entity_id)
                    || greatest(left_entity_id, right_entity_id) as pair,
                pair in (select unnest($pairs::text[])) as is_answered
            from $onefold__reviews
        )
        select
            entity_type,
            count(*) filter (not is_answered) as open_count,
            list([review_id, pair]) filter (is_answered) as answered
        from reviews group by entity_type
        """,
        pairs=list(by_pair),
    )
    return (
        {id_: by_pair[pair] for row in rows for id_, pair in row["answered"] or []},
        {row["entity_type"]: row["open_count"] for row in rows},
    )
