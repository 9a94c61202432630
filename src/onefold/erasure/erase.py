"""The steps of an erasure. Each can be repeated, so one that is stopped is run again."""

from collections.abc import Iterator
from dataclasses import dataclass

from onefold.erasure.database_file import rewrite
from onefold.erasure.fits import forget_absent_values
from onefold.inspection.invocation import PACKAGE
from onefold.inspection.phrases import counted
from onefold.inspection.project import Project


@dataclass(frozen=True)
class Erased:
    record_count: int
    files: list[str]

    def lines(self) -> Iterator[str]:
        yield f"Erased {counted(self.record_count, 'deleted record')} from the ledger."
        yield from (f"Wrote {file} anew." for file in self.files)
        yield "Backups, exports and dbt's logs are as they were."


def erase_deleted_records(project: Project) -> Erased:
    erased_before = _erased_count(project)
    project.run_dbt("run-operation", f"{PACKAGE}.erase_from_ledger")
    with project.connect(writes=True) as warehouse:
        forget_absent_values(warehouse, project.settings)
    files = [project.database, *project.attached.values()]
    for file in files:
        rewrite(file)
    return Erased(_erased_count(project) - erased_before, list(map(str, files)))


def _erased_count(project: Project) -> int:
    with project.connect(writes=True) as warehouse:
        (row,) = warehouse.rows(
            """
            select count(distinct record_id) as count from $onefold__ledger
            where record_id like 'erased%'
            """
        )
    return int(row["count"])
