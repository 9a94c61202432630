"""One row of the judgements seed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256

from onefold.inspection.reading.records import RecordName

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
VERDICTS = ("same", "different", "related")


@dataclass(frozen=True)
class Judgement:
    """`others` holds the columns that the user has added, such as a ticket number."""

    left: RecordName
    right: RecordName
    verdict: str
    relation: str = ""
    reason: str = ""
    author: str = ""
    others: Mapping[str, str] = field(default_factory=dict, compare=False)

    @classmethod
    def from_cells(cls, cells: Mapping[str, str]) -> "Judgement":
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
    def cells(self) -> dict[str, str]:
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

    @property
    def digest(self) -> str:
        """Names the row in a form, wherever in the file it has moved since."""
        cells = self.cells
        return sha256(repr([cells[name] for name in COLUMNS]).encode()).hexdigest()[:20]
