"""dbt commands that fork from a process which has already imported dbt and parsed its macros.

That saves several seconds a command. As with any use of multiprocessing, a script that
starts one needs an `if __name__ == "__main__"` guard.
"""

import gc
import importlib
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import TextIO

processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(
    [
        "testbed.warm_caches",
        "dbt.task.build",
        "dbt.adapters.duckdb",
        "testbed.warm_library",
        "asyncio",
        "pyarrow.acero",
        "pyarrow.dataset",
        "pytest",
    ]
)


def dbt() -> None:
    from dbt.cli.main import cli

    # The process is short-lived, and collecting would only copy the parent's memory.
    gc.disable()
    # dbt searches the environment for secrets at each message, which is quicker in a dict.
    os.environ = {"DBT_LOG_LEVEL_FILE": "none", **os.environ}  # noqa: B003
    if "--debug" not in sys.argv and os.environ["DBT_LOG_LEVEL_FILE"] == "none":
        _drop_debug_events()
    if not {"--write-json", "docs", "parse"} & set(sys.argv):
        # A test that reads manifest.json asks for it.
        importlib.import_module("dbt.contracts.graph.manifest").Manifest.write = (
            lambda *_: None
        )
    cli()


def _drop_debug_events() -> None:
    """dbt turns each into a message before it finds that no log wants it."""
    from dbt_common.events.event_manager import EventManager

    fire = EventManager.fire_event

    def fire_if_logged(manager, event, level=None, *more, **options):
        if (level or event.level_tag()) != "debug":
            fire(manager, event, level, *more, **options)

    EventManager.fire_event = fire_if_logged


def onefold() -> None:
    from onefold.cli import main

    gc.freeze()
    main()


@contextmanager
def started(
    folder: Path, *arguments: str, program: Callable[[], None] = dbt
) -> Iterator[tuple[BaseProcess, TextIO]]:
    """A running command, and its output as it is written."""
    ours, theirs = processes.Pipe(duplex=False)
    process = processes.Process(
        target=_invoke, args=(program, folder, arguments, dict(os.environ), theirs)
    )
    process.start()
    theirs.close()
    with ours, open(ours.fileno(), encoding="utf-8", closefd=False) as output:
        yield process, output
    process.join()


def _invoke(
    program: Callable[[], None],
    folder: Path,
    arguments: Sequence[str],
    environment: Mapping[str, str],
    output: Connection,
) -> None:
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(output.fileno(), stream.fileno())
    sys.argv = [program.__name__, *arguments]
    program()
