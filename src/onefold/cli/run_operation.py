from typing import TYPE_CHECKING

import click

from onefold.cli.common import Exit, project_command

if TYPE_CHECKING:
    from onefold.inspection.project import Project


@click.command("run-operation")
@click.argument("name")
@click.option("--args", "arguments", metavar="YAML", default="{}", help="As for dbt.")
@project_command(yes="done")
def run_operation(project: "Project", as_json: bool, name: str, arguments: str) -> Exit:
    """Run one of the package's operations, also where dbt cannot.

    NAME is such as onefold.summary or onefold.export_ledger.
    """
    project.run_dbt("run-operation", name, f"--args={arguments}", "--log-level=info")
    return Exit.YES
