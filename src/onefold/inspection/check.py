"""The ledger test, run by dbt, with the rows that it found."""

from collections.abc import Iterator
from dataclasses import dataclass

from onefold.errors import OnefoldError
from onefold.inspection.invocation import PACKAGE
from onefold.inspection.phrases import counted
from onefold.inspection.project import Project

TEST = "test_ledger_rebuilds_state"
MOST_EXAMPLES = 5


@dataclass(frozen=True)
class Problem:
    problem: str
    count: int
    examples: list[str]


@dataclass(frozen=True)
class Check:
    is_sound: bool
    commit_count: int
    event_count: int
    problems: list[Problem]

    def lines(self) -> Iterator[str]:
        size = f"{counted(self.event_count, 'event')} in {counted(self.commit_count, 'commit')}"
        yield f"The ledger {'passes' if self.is_sound else 'fails'} its test ({size})."
        for each in self.problems:
            yield f"  {counted(each.count, 'time')}, {each.problem}: {', '.join(each.examples)}"
        if self.problems:
            yield "dbt build --full-refresh rebuilds the published models from the ledger."
            yield "An altered commit needs a backup: see docs/environments.md in the package."


def check_ledger(project: Project) -> Check:
    # dbt would pass a target with no ledger, and make a file where there is none.
    # It also needs the file to itself.
    with project.connect(writes=True) as warehouse:
        (counts,) = warehouse.rows(
            """
            select
                count(*) filter (event_type = 'COMMIT_CLOSED') as commit_count,
                count(*) filter (event_type != 'COMMIT_CLOSED') as event_count
            from $onefold__ledger
            """
        )

    results = project.run_dbt("test", f"--select=package:{PACKAGE},{TEST}")
    tests = [each for each in results if each.node.name == TEST]
    if not tests:
        raise OnefoldError(f"The project disables {TEST}. Enable it again.")
    if tests[0].failures is None:
        raise OnefoldError(f"dbt could not run {TEST}. {tests[0].message}")
    if not tests[0].failures:
        return Check(is_sound=True, problems=[], **counts)

    with project.connect() as warehouse:
        rows = warehouse.rows(
            f"""
            select problem, count(*) as count, min(subject_id, {MOST_EXAMPLES}) as examples
            from {warehouse.compiled(tests[0].node.compiled_code)}
            group by problem
            order by problem
            """
        )
    return Check(is_sound=False, problems=[Problem(**row) for row in rows], **counts)
