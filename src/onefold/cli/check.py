from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from onefold.cli.common import Exit, project_command, show
from onefold.inspection.phrases import counted

if TYPE_CHECKING:
    from onefold.inspection.check import Check
    from onefold.inspection.project import Project


@click.command()
@project_command(yes="the ledger is sound", no="it is not")
def check(project: "Project", as_json: bool) -> Exit:
    """Test that the ledger rebuilds the published entities.

    This runs dbt's test_ledger_rebuilds_state, and lists what it found.
    """
    from onefold.inspection.check import check_ledger

    found = check_ledger(project)
    show(found, _lines(found), as_json)
    return Exit.YES if found.is_sound else Exit.NO


def _lines(found: "Check") -> Iterator[str]:
    size = f"{counted(found.event_count, 'event')} in {counted(found.commit_count, 'commit')}"
    yield f"The ledger {'passes' if found.is_sound else 'fails'} its test ({size})."
    for each in found.problems:
        yield f"  {counted(each.count, 'time')}, {each.problem}: {', '.join(each.examples)}"
    if found.problems:
        yield "dbt build --full-refresh rebuilds the published models from the ledger."
        yield "An altered commit needs a backup: see docs/identity.md in the package."
