"""How the answers in the judgements file stand to the last build."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from onefold.inspection.reading.history import read_latest_names
from onefold.inspection.reading.records import RecordName, locate
from onefold.inspection.warehouse import Warehouse
from onefold.workbench.judgements.judgement import (
    COLUMNS,
    Answer,
    Judgement,
    as_answers,
    judgements_of,
)

State = Literal["built", "waiting", "ignored", "withdrawn"]
EntityPair = tuple[str | None, str | None]


@dataclass(frozen=True)
class AnswerStatus:
    """`entity_ids` has, for each judgement, its records' entities at the last build."""

    answer: Answer
    entity_ids: Sequence[EntityPair]
    state: State


@dataclass(frozen=True)
class Progress:
    """`answered` has the ids of the reviews that the next build will close."""

    answers: list[AnswerStatus]
    answered: set[str]
    open_reviews: Mapping[str, int]

    @property
    def unbuilt(self) -> list[AnswerStatus]:
        return [each for each in self.answers if each.state in ("waiting", "withdrawn")]

    def about(self, entity_id: str) -> list[AnswerStatus]:
        return [
            each
            for each in self.answers
            if any(entity_id in pair for pair in each.entity_ids)
        ]


def read_progress(warehouse: Warehouse, in_file: Sequence[Answer] | None) -> Progress:
    """With no file to read, the built judgements stand in for it."""
    built = _read_built(warehouse)
    answers = as_answers(built) if in_file is None else in_file
    latest = read_latest_names(warehouse)
    renamed = {
        each: replace(each, left=latest(each.left), right=latest(each.right))
        for each in judgements_of(answers)
    }
    places = locate(warehouse, {name for j in renamed.values() for name in j.pair})
    built_effects = {each.effect: pair for each, pair in built.items()}

    def entity_of(name: RecordName) -> str | None:
        return places[name].entity_id if name in places else None

    def status(answer: Answer) -> AnswerStatus:
        pairs, states = [], set[State]()
        for each in map(renamed.__getitem__, answer.judgements):
            read = built_effects.get(each.effect)
            left, right = read or (entity_of(each.left), entity_of(each.right))
            pairs.append((left, right))
            # A build that a gate stopped has read the judgement, and changed no entity.
            is_built = read and (left == right) == each.is_same
            if left and right:
                states.add("built" if is_built else "waiting")
        if "waiting" in states:
            return AnswerStatus(answer, pairs, "waiting")
        return AnswerStatus(answer, pairs, "built" if states else "ignored")

    effects = {each.effect for each in renamed.values()}
    withdrawn = {each: built[each] for each in built if each.effect not in effects}
    statuses = [*_as_withdrawn(withdrawn), *map(status, answers)]
    return Progress(statuses, *_reviews(warehouse, statuses))


def _read_built(warehouse: Warehouse) -> dict[Judgement, EntityPair]:
    """Their records are found by id, since a judgement may have a former key."""
    rows = warehouse.rows(
        f"""
        select judged.{", judged.".join(COLUMNS)}, lefts.entity_id as left_entity_id,
            rights.entity_id as right_entity_id
        from $onefold__judgements as judged
        left join $onefold__crosswalk as lefts on left_id = lefts.record_id
        left join $onefold__crosswalk as rights on right_id = rights.record_id
        order by verdict, judged.{", judged.".join(COLUMNS)}
        """
    )
    return {
        Judgement.from_cells({name: row[name] or "" for name in COLUMNS}): (
            row["left_entity_id"],
            row["right_entity_id"],
        )
        for row in rows
    }


def _as_withdrawn(built: Mapping[Judgement, EntityPair]) -> list[AnswerStatus]:
    """A build keeps no answer's id, so its rows are told by author, reason and entity."""
    groups = defaultdict(list)
    for each, (entity_id, _) in built.items():
        groups[each.author, each.reason, entity_id].append(each)
    return [
        AnswerStatus(Answer.of(rows), [built[each] for each in rows], "withdrawn")
        for rows in groups.values()
    ]


def _reviews(
    warehouse: Warehouse, statuses: list[AnswerStatus]
) -> tuple[set[str], dict[str, int]]:
    pairs = {
        "".join(sorted(map(str, pair)))
        for each in statuses
        if each.state == "waiting"
        for pair in each.entity_ids
    }
    rows = warehouse.rows(
        """
        with reviews as (
            select
                *,
                least(left_entity_id, right_entity_id)
                    || greatest(left_entity_id, right_entity_id)
                    in (select unnest($pairs::text[])) as is_answered
            from $onefold__reviews
        )
        select
            entity_type,
            count(*) filter (not is_answered) as open_count,
            list(review_id) filter (is_answered) as answered
        from reviews group by entity_type
        """,
        pairs=list(pairs),
    )
    return (
        {review_id for row in rows for review_id in row["answered"] or []},
        {row["entity_type"]: row["open_count"] for row in rows},
    )
