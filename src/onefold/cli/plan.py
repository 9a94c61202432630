from typing import TYPE_CHECKING

import click

from onefold.cli.common import Exit, project_command, show

if TYPE_CHECKING:
    from onefold.inspection.project import Project


@click.command()
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "markdown"]),
    default="text",
    help="markdown suits a pull request.",
)
@click.option(
    "--changes",
    type=click.IntRange(0, 1000),
    default=3,
    show_default=True,
    help="How many of the largest changes to show.",
)
@project_command(yes="the next build would pass", no="it would be stopped")
def plan(project: "Project", as_json: bool, layout: str, changes: int) -> Exit:
    """Show what the next build would do to the entities.

    It runs that build as far as the ledger, on a temporary copy of the warehouse,
    with today's data, settings and judgements. The warehouse itself is only read.
    """
    from onefold.inspection.plan import text
    from onefold.inspection.plan.plan import make_plan

    found = make_plan(project, changes)
    lines = text.markdown_of if layout == "markdown" else text.lines_of
    show(found, lines(found), as_json)
    return Exit.YES if found.would_pass else Exit.NO
