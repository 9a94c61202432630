from typing import TYPE_CHECKING

import click

from onefold.cli.common import Exit, project_command, show

if TYPE_CHECKING:
    from onefold.inspection.project import Project


@click.command()
@project_command(allows_spark=True, yes="the ledger is sound", no="it is not")
def check(project: "Project", as_json: bool) -> Exit:
    """Test that the ledger rebuilds the published entities.

    This runs dbt's test_ledger_rebuilds_state, and lists what it found.
    """
    from onefold.inspection.check import check_ledger

    found = check_ledger(project)
    show(found, found.lines(), as_json)
    return Exit.YES if found.is_sound else Exit.NO
