"""What all subcommands share: dbt's options, the output and the exit codes."""

import functools
import inspect
import json
import os
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from onefold import progress
from onefold.errors import OnefoldError, StaleStageError
from onefold.inspection.errors import BusyError, NotBuiltError, NotFoundError
from onefold.inspection.phrases import printable

if TYPE_CHECKING:
    from onefold.inspection.project import Project

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Exit(IntEnum):
    YES = 0
    NO = 1
    USAGE = 2
    NOT_FOUND = 3
    NOT_BUILT = 4
    BUSY = 5
    FAULT = 70
    INTERRUPTED = 130


CODES = {
    NotFoundError: Exit.NOT_FOUND,
    NotBuiltError: Exit.NOT_BUILT,
    StaleStageError: Exit.NOT_BUILT,
    BusyError: Exit.BUSY,
}
MEANINGS = {
    "usage": "a mistake in the arguments or the project",
    "not_built": "Onefold is not built",
    "busy": "the warehouse is busy",
}

entity_type_option = click.option(
    "--entity-type", metavar="NAME", help="Look only at this entity type."
)


def project_command(
    allows_spark: bool = False,
    **meanings: str,
) -> Callable[[Callable[..., Exit]], Callable[..., None]]:
    """Call a function with the project and `as_json`, and exit with the code it returns.

    `meanings` are those of the command's own exit codes, for its help.
    """

    def decorate(run: Callable[..., Exit]) -> Callable[..., None]:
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
            progress.forward_to(tell)
            with _exiting_on_errors(as_json):
                from onefold.inspection.project import find_project

                project = _opened(
                    find_project(
                        project_dir, profiles_dir, target, variables, allows_spark
                    )
                )
                raise SystemExit(run(project, as_json=as_json, **arguments))

        command.__doc__ = f"{inspect.getdoc(run)}\n\n{_exit_codes(MEANINGS | meanings)}"
        return command

    return decorate


def _opened(project: "Project") -> "Project":
    """With a DuckDB to query, wherever its tables are."""
    if project.is_other_warehouse:
        from onefold.warehouses.command import needing_duckdb

        with needing_duckdb():
            from onefold.warehouses.project import mirrored

        return mirrored(project)
    if project.is_on_spark:
        from onefold.warehouses.spark import on_spark

        return on_spark(project)
    return project


def show(result: object, lines: Iterable[str], as_json: bool) -> None:
    if as_json:
        from pydantic_core import to_json

        click.echo(to_json(result, indent=2, inf_nan_mode="null").decode())
    else:
        click.echo("\n".join(map(printable, lines)))


def tell(message: str) -> None:
    click.echo(printable(message), err=True)


@contextmanager
def needing_extra(name: str, project: "Project") -> Iterator[None]:
    """Turn a failed import into the command that installs the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        folder = os.path.relpath(project.package_folder)
        # pip would look a bare name up in a registry.
        path = folder if folder.startswith(".") else f"./{folder}"
        raise OnefoldError(
            f"onefold {name} needs {error.name}, which comes with an extra. "
            f'Run: pip install "{path}[{name}]"'
        ) from None


def _exit_codes(meanings: dict[str, str]) -> str:
    codes = sorted((Exit[name.upper()], meaning) for name, meaning in meanings.items())
    # click leaves the lines of a paragraph that starts with \b as they are.
    return "\b\nExit codes:" + "".join(
        f"\n  {code}  {meaning}" for code, meaning in codes
    )


@contextmanager
def _exiting_on_errors(as_json: bool) -> Iterator[None]:
    def fail(message: str, code: Exit) -> NoReturn:
        if as_json:
            click.echo(json.dumps({"error": code.name.lower(), "message": message}))
        else:
            click.echo(f"Error: {message}", err=True)
        raise SystemExit(code)

    try:
        yield
    except OnefoldError as error:
        codes = (code for kind, code in CODES.items() if isinstance(error, kind))
        fail(str(error), next(codes, Exit.USAGE))
    except KeyboardInterrupt:
        fail("Interrupted.", Exit.INTERRUPTED)
    except BrokenPipeError:
        raise
    except Exception as error:
        # Python's own code for a crash is 1, which here would be an answer.
        traceback.print_exc()
        fail(f"Onefold has a fault: {error!r}", Exit.FAULT)
