"""From an answer about two entities to judgements about their records."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from onefold.errors import OnefoldError
from onefold.inspection.assist.store import read_suggestions
from onefold.inspection.project import Project
from onefold.inspection.reading.records import (
    Record,
    RecordName,
    read_named_records,
)
from onefold.settings import EntityType
from onefold.workbench.judgements.judgement import Judgement

MOST_REASON_CHARACTERS = 4000


@dataclass(frozen=True)
class Answer:
    """`groups` has every record that was shown, with the group that it was given.

    The verdict is a judgement's, or `regroup`. `pair` is empty in a split.
    """

    verdict: str
    pair: Sequence[RecordName]
    groups: Mapping[RecordName, str]
    relation: str
    reason: str
    author: str

    def judgements(self) -> list[Judgement]:
        """One must-link might move only its two records, so all that were shown get one."""
        if len(self.reason) > MOST_REASON_CHARACTERS:
            raise OnefoldError(
                f"A reason can have {MOST_REASON_CHARACTERS} characters."
            )
        if not self.author:
            raise OnefoldError("Give your name with the answer.")
        match self.verdict, self.pair:
            case _, [left, right] if left == right:
                raise OnefoldError("A record cannot be told from itself.")
            case "same", [_, _]:
                return self._grouped([list(dict.fromkeys([*self.pair, *self.groups]))])
            case "different", [left, right]:
                return [self._judgement(left, right, "different")]
            case "related", [left, right]:
                return [self._judgement(left, right, "related", self._relation_name)]
            case "regroup", _:
                groups = defaultdict(list)
                for name, group in self.groups.items():
                    groups[group].append(name)
                if len(groups) < 2 and not self.pair:
                    raise OnefoldError("To split, put a record into another group.")
                return self._grouped(list(groups.values()))
        raise OnefoldError("Choose same, different, related or a regrouping.")

    @property
    def _relation_name(self) -> str:
        if not self.relation:
            raise OnefoldError("Name the relation, such as subsidiary_of.")
        return re.sub(r"\s+", "_", self.relation)

    def _grouped(self, groups: list[list[RecordName]]) -> list[Judgement]:
        together = [
            self._judgement(first, other, "same")
            for first, *others in groups
            for other in others
        ]
        return together + [
            self._judgement(one[0], other[0], "different")
            for one, other in combinations(groups, 2)
        ]

    def _judgement(
        self, left: RecordName, right: RecordName, verdict: str, relation: str = ""
    ) -> Judgement:
        return Judgement(left, right, verdict, relation, self.reason, self.author)


def accepting(
    project: Project, answer: Answer, review_id: str, suggestion_id: str
) -> Answer:
    """The answer that a suggestion gives, credited to its model and to the person."""
    with project.connect() as warehouse:
        suggestion = read_suggestions(warehouse, [review_id]).get(review_id)
    if suggestion is None or suggestion.suggestion_id != suggestion_id:
        raise OnefoldError("The suggestion has changed. Open the review again.")
    return replace(
        answer,
        verdict=str(suggestion.verdict),
        relation=suggestion.relation or "",
        reason=answer.reason or suggestion.reason[:MOST_REASON_CHARACTERS],
        author=answer.author and suggestion.credit(answer.author),
    )


def group_obstacle(entity_type: EntityType, records: Iterable[Record]) -> str | None:
    """Why a build would refuse to join these records, if it would."""
    key = entity_type.group_key
    groups = {frozenset(record.cleaned(key)) for record in records} if key else set()
    if len(groups) > 1 or frozenset() in groups:
        return f"Records can be one entity only if they have one {key}."
    return None


def failed_distinction(
    project: Project, entity_type: EntityType, records: Iterable[Record]
) -> str | None:
    """The distinction field, if as one entity the records would fail its test."""
    name = project.distinction_field(entity_type.name)
    values = {value for record in records if name for value in record.cleaned(name)}
    return name if len(values) > 1 else None


def require_one_group(project: Project, judgements: Sequence[Judgement]) -> None:
    for entity_type in project.settings.entity_types.values():
        pairs = [
            each.pair
            for each in judgements
            if each.is_same and each.left.entity_type == entity_type.name
        ]
        if not pairs or not entity_type.group_key:
            continue
        with project.connect() as warehouse:
            names = frozenset().union(*pairs)
            records = read_named_records(warehouse, entity_type, names).values()
        for pair in pairs:
            known = [record for record in records if record.name in pair]
            if obstacle := group_obstacle(entity_type, known):
                raise OnefoldError(obstacle)
