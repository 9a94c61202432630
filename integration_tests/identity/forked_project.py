"""A project whose dbt commands fork from a process that has already imported dbt.

That saves two seconds on each of the hundred commands that these tests run.
"""

import multiprocessing
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

from integration_tests.project import Project, Run

processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(
    [
        "dbt.cli.main",
        "dbt.task.build",
        "dbt.adapters.duckdb",
        "onefold.stages.clean",
        "onefold.stages.cluster",
        "onefold.stages.score",
        "pyarrow.dataset",
        "pytest",
    ]
)

IDENTITY = "+tag:onefold_entities"


class Event(NamedTuple):
    name: str
    level: str
    message: str
    statuses: dict[str, str]


class ForkedProject(Project):
    @contextmanager
    def started(self, *arguments: str) -> Iterator[tuple[BaseProcess, Iterator[Event]]]:
        """A running dbt command, and its log as it is written."""
        ours, theirs = processes.Pipe(duplex=False)
        process = processes.Process(
            target=_invoke, args=(self.folder, arguments, theirs)
        )
        process.start()
        theirs.close()
        with ours:
            yield process, _received(ours)
        process.join()

    def dbt(self, *arguments: str) -> Run:
        """With no selection, a build leaves out the models that identity does not need."""
        if arguments[0] in ("build", "run") and "--select" not in arguments:
            arguments += ("--select", IDENTITY)
        with self.started(*arguments) as (process, log):
            events = list(log)
        return Run(
            succeeded=process.exitcode == 0,
            output="\n".join(each.message for each in events if each.level != "debug"),
            statuses={k: v for each in events for k, v in each.statuses.items()},
            seconds={},
        )


def _received(pipe: Connection) -> Iterator[Event]:
    with suppress(EOFError):
        while True:
            yield pipe.recv()


def _invoke(folder: Path, arguments: Sequence[str], pipe: Connection) -> None:
    from dbt.cli.main import dbtRunner

    lock = threading.Lock()

    def send(event) -> None:
        info, statuses = event.info, {}
        if info.name == "NodeFinished":
            statuses[event.data.node_info.node_name] = event.data.node_info.node_status
        with lock:
            pipe.send(Event(info.name, info.level, info.msg, statuses))

    os.chdir(folder)
    unlogged = ["--log-level", "none", "--log-level-file", "none", "--no-write-json"]
    result = dbtRunner(callbacks=[send]).invoke([*arguments, *unlogged])
    raise SystemExit(not result.success)
