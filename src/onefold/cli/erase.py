from typing import TYPE_CHECKING

import click

from onefold.cli.common import Exit, project_command, show

if TYPE_CHECKING:
    from onefold.inspection.project import Project


@click.command()
@click.confirmation_option(
    prompt="Erase all deleted records? One that returns will not get its id back.",
    help="Do not ask first.",
)
@project_command(yes="the deleted records are erased")
def erase(project: "Project", as_json: bool) -> Exit:
    """Erase for good the records that the sources no longer have.

    Run it after the build that followed the deletion. It removes their hashes from
    the ledger and the fit, and writes the database file anew. No entity id changes.
    """
    from onefold.erasure.erase import erase_deleted_records

    erased = erase_deleted_records(project)
    show(erased, erased.lines(), as_json)
    return Exit.YES
