"""What all subcommands share: dbt's options, the output and the exit codes."""

import functools
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from onefold.errors import OnefoldError

if TYPE_CHECKING:
    from onefold.project import Project

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Exit(IntEnum):
    YES = 0
    NO = 1
    USAGE = 2
    NOT_FOUND = 3
    NOT_BUILT = 4
    BUSY = 5
    INTERRUPTED = 130


def project_command(run: Callable[..., Exit]) -> Callable[..., None]:
    """Call `run` with the project and `as_json`, and exit with the code it returns."""

    @click.option(
        "--json", "as_json", is_flag=True, help="Print JSON, also for errors."
    )
    @click.option("--project-dir", type=FOLDER, help="The dbt project, as for dbt.")
    @click.option("--profiles-dir", type=FOLDER, help="The folder of profiles.yml.")
    @click.option("--target", "-t", metavar="NAME", help="The profile's target.")
    @click.option("--vars", "variables", metavar="YAML", help="The build's --vars.")
    @functools.wraps(run)
    def command(
        as_json: bool,
        project_dir: Path | None,
        profiles_dir: Path | None,
        target: str | None,
        variables: str | None,
        **arguments: Any,
    ) -> None:
        try:
            from onefold.project import find_project

            project = find_project(project_dir, profiles_dir, target, variables)
            code = run(project, as_json=as_json, **arguments)
        except OnefoldError as error:
            _fail(str(error), _code_of(error), as_json)
        except KeyboardInterrupt:
            _fail("Interrupted.", Exit.INTERRUPTED, as_json)
        raise SystemExit(code)

    return command


@contextmanager
def needing_extra(name: str, project: "Project") -> Iterator[None]:
    """Turn a failed import into the command that installs the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        folder = os.path.join(os.curdir, os.path.relpath(project.package_folder))  # noqa: PTH118
        raise OnefoldError(
            f"onefold {name} needs {error.name}, which comes with an extra. "
            f'Run: pip install "{folder}[{name}]"'
        ) from None


def _code_of(error: OnefoldError) -> Exit:
    from onefold.warehouse import BusyError, NotBuiltError

    codes = {BusyError: Exit.BUSY, NotBuiltError: Exit.NOT_BUILT}
    return codes.get(type(error), Exit.USAGE)


def _fail(message: str, code: Exit, as_json: bool) -> NoReturn:
    if as_json:
        click.echo(json.dumps({"error": code.name.lower(), "message": message}))
    else:
        click.echo(f"Error: {message}", err=True)
    raise SystemExit(code)
