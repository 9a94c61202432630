"""The `onefold` command.

Each subcommand imports its work when it runs, so that --help answers at once.
"""

import click

from onefold import __version__
from onefold.cli.assist import assist
from onefold.cli.audit import audit
from onefold.cli.build import build
from onefold.cli.check import check
from onefold.cli.dossier import dossier
from onefold.cli.erase import erase
from onefold.cli.explain import explain
from onefold.cli.find import find
from onefold.cli.plan import plan
from onefold.cli.run_operation import run_operation
from onefold.cli.workbench import workbench


@click.group(
    commands=[
        assist,
        audit,
        build,
        check,
        dossier,
        erase,
        explain,
        find,
        plan,
        run_operation,
        workbench,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="onefold")
def main() -> None:
    """See and steer what Onefold resolved in a dbt project."""
