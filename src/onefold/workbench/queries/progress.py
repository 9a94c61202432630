"""How the judgements file stands to the last build."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from onefold.inspection.reading.history import read_latest_names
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


def _read_built(warehouse: Warehouse) -> list[Standing]:
    """Their records are found by id, since a judgement may have a former key."""
    rows = warehouse.rows(
        f"""
        select judged.{", judged.".join(COLUMNS)}, lefts.entity_id as left_entity_id,
            rights.entity_id as right_entity_id
        from $onefold__judgements as judged
        left join $onefold__crosswalk as lefts on left_id = lefts.record_id
        left join $onefold__crosswalk as rights on right_id = rights.record_id
        order by all
        """
    )
    return [
        Standing(
            Judgement.from_cells({name: row[name] or "" for name in COLUMNS}),
            row["left_entity_id"],
            row["right_entity_id"],
            "built",
        )
        for row in rows
    ]


def read_progress(
    warehouse: Warehouse, in_file: Sequence[Judgement] | None
) -> Progress:
    """With no file to read, the built judgements stand in for it."""
    built = {each.judgement.effect: each for each in _read_built(warehouse)}
    written = (
        [each.judgement for each in built.values()] if in_file is None else in_file
    )
    latest = read_latest_names(warehouse)
    today = [
        replace(each, left=latest(each.left), right=latest(each.right))
        for each in written
    ]
    places = locate(warehouse, {name for each in today for name in each.pair})
    entities = {name: place.entity_id for name, place in places.items()}

    effects = {each.effect for each in today}
    standings = [
        replace(each, status="withdrawn")
        for effect, each in built.items()
        if effect not in effects
    ]
    for each, renamed in zip(written, today, strict=True):
        left, right = entities.get(renamed.left), entities.get(renamed.right)
        if read := built.get(renamed.effect):
            left, right = read.left_entity_id, read.right_entity_id
        # A build that a gate stopped has read the judgement, and changed no entity.
        is_built = read and (left == right) == each.is_same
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
