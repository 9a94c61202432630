import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

import click

from onefold.cli.common import Exit, needing_extra, project_command

if TYPE_CHECKING:
    from onefold.inspection.project import Project


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    help="The port on 127.0.0.1. With 0, any free one.",
)
@click.option(
    "--browser/--no-browser",
    default=True,
    help="Whether to open the page at the start.",
)
@project_command(yes="stopped with Ctrl-C")
def workbench(project: "Project", as_json: bool, port: int, browser: bool) -> Exit:
    """Browse entities and answer reviews in a local web page."""
    with needing_extra("workbench", project):
        from onefold.workbench.server import serve

    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        serve(project, port=port, open_browser=browser)
    return Exit.YES
