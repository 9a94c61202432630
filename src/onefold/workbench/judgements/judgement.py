"""A row of the judgements seed, and the answer that some rows make together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from onefold.inspection.reading.records import RecordName
from onefold.workbench.seeds.table import Cells, Schema

COLUMNS = (
    "entity_type",
    "left_source",
    "left_key",
    "right_source",
    "right_key",
    "verdict",
    "relation",
    "reason",
    "author",
)
ANSWER_ID = "answer_id"
SCHEMA = Schema(COLUMNS, {"verdict": ("same", "different", "related")})


@dataclass(frozen=True)
class Judgement:
    """`others` holds the columns that a build ignores, such as a ticket number."""

    left: RecordName
    right: RecordName
    verdict: str
    relation: str = ""
    reason: str = ""
    author: str = ""
    others: Cells = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def from_cells(cls, cells: Cells) -> "Judgement":
        entity_type = cells["entity_type"]
        return cls(
            RecordName(entity_type, cells["left_source"], cells["left_key"]),
            RecordName(entity_type, cells["right_source"], cells["right_key"]),
            cells["verdict"].strip().lower(),
            cells["relation"].strip(),
            cells["reason"],
            cells["author"],
            {name: text for name, text in cells.items() if name not in COLUMNS},
        )

    @property
    def cells(self) -> Cells:
        own = (
            *self.left,
            self.right.source,
            self.right.key,
            self.verdict,
            self.relation,
            self.reason,
            self.author,
        )
        return {**dict(zip(COLUMNS, own, strict=True)), **self.others}

    @property
    def is_same(self) -> bool:
        return self.verdict == "same"

    @property
    def pair(self) -> frozenset[RecordName]:
        return frozenset((self.left, self.right))

    @property
    def effect(self) -> tuple[RecordName, RecordName, str, str]:
        """What a build makes of it, whoever wrote it and why."""
        return self.left, self.right, self.verdict, self.relation


@dataclass(frozen=True)
class Answer:
    """Judgements that are given, replaced and withdrawn together."""

    answer_id: str
    judgements: Sequence[Judgement]

    @classmethod
    def of(cls, judgements: Sequence[Judgement]) -> "Answer":
        """The id follows from the content, so a form that is sent twice saves once."""
        answer_id = _id_of(judgements)
        marked = [replace(each, others={ANSWER_ID: answer_id}) for each in judgements]
        return cls(answer_id, marked)

    @property
    def first(self) -> Judgement:
        return self.judgements[0]

    @property
    def records(self) -> set[RecordName]:
        return {name for each in self.judgements for name in each.pair}

    @property
    def verdict(self) -> str:
        is_plain = len(self.judgements) == 1 or all(j.is_same for j in self.judgements)
        return self.first.verdict if is_plain else "regrouped"


def as_answers(judgements: Iterable[Judgement]) -> list[Answer]:
    """A row with no id, as one written by hand, is an answer by itself."""
    by_id = defaultdict(list)
    for each in judgements:
        by_id[each.others.get(ANSWER_ID, "").strip() or _id_of([each])].append(each)
    return [Answer(*each) for each in by_id.items()]


def judgements_of(answers: Iterable[Answer]) -> list[Judgement]:
    return [each for answer in answers for each in answer.judgements]


def _id_of(judgements: Sequence[Judgement]) -> str:
    """The letter keeps a spreadsheet from reading it as a number."""
    return "a" + sha256(repr(judgements).encode()).hexdigest()[:12]
