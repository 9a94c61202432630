"""The rows of the overrides seed, each of which fixes one golden value."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from onefold.inspection.reading.records import RecordName
from onefold.workbench.seeds.file import SeedFile
from onefold.workbench.seeds.names import Names
from onefold.workbench.seeds.table import Cells, Schema

SCHEMA = Schema(
    (
        "entity_type",
        "source_name",
        "record_key",
        "attribute",
        "value",
        "reason",
        "author",
    )
)


@dataclass(frozen=True)
class Override:
    """`cells` is the row as it is written, and `record` the one that it means."""

    cells: Cells
    record: RecordName

    @classmethod
    def of(cls, record: RecordName, *rest: str) -> "Override":
        return cls(dict(zip(SCHEMA.columns, (*record, *rest), strict=True)), record)

    @property
    def override_id(self) -> str:
        """Names the row in a form, wherever in the file it has moved since."""
        own = [self.cells[name] for name in SCHEMA.columns]
        return sha256(repr(own).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class OverridesFile:
    file: SeedFile
    names: Names

    def read(self) -> list[Override]:
        return self._overrides(self.file.read().rows)

    def apply(
        self, added: Sequence[Override], removed_ids: Collection[str]
    ) -> list[Override]:
        """Returns the rows that went."""

        def changed(rows: Sequence[Cells]) -> tuple[list[Cells], list[Override]]:
            present = self._overrides(rows)
            kept = [each for each in present if each.override_id not in removed_ids]
            new = [each for each in added if each not in kept]
            gone = [each for each in present if each not in kept]
            return [each.cells for each in (*kept, *new)], gone

        return self.file.rewrite(changed)

    def _overrides(self, rows: Sequence[Cells]) -> list[Override]:
        written = [
            Override(row, RecordName(*(row[name] for name in SCHEMA.columns[:3])))
            for row in rows
        ]
        spelled = self.names.as_in_settings
        return [replace(each, record=spelled(each.record)) for each in written]
