"""What the benchmarks share: scratch projects, timing and scoring."""

import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from testbed.people import PEOPLE_ATTRIBUTES, generate_people
from testbed.project import Project, Run, configure
from testbed.scoring import clusters_of

Result = TypeVar("Result")
SEED = 7
PEOPLE = {"attributes": PEOPLE_ATTRIBUTES}


@contextmanager
def scratch_project() -> Iterator[Project]:
    with tempfile.TemporaryDirectory() as folder:
        yield Project(Path(folder), cold_start=True)


@contextmanager
def people_project(count: int) -> Iterator[Project]:
    """Generated people under default settings, not yet built."""
    people = generate_people(count, SEED).drop_columns("true_entity")
    with scratch_project() as project:
        configure(project, project.load("people", people), PEOPLE)
        yield project


def dbt(project: Project, *arguments: str) -> Run:
    """A command that must succeed."""
    run = project.dbt(*arguments)
    if not run.succeeded:
        raise SystemExit(run.output)
    return run


def build_after_parse(project: Project) -> Run:
    """A whole `dbt build`, with the parse of the project cached as it is day to day."""
    dbt(project, "parse")
    return dbt(project, "build")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def aside(work: Callable[..., Result], *arguments: Any) -> Result:
    """Handle large data in another process, since a child starts at its parent's peak memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def people_file(folder: Path, count: int) -> Path:
    path = folder / f"people_{count}_seed_{SEED}.parquet"
    if not path.exists():
        aside(_write_people, path, count)
    return path


def _write_people(path: Path, count: int) -> None:
    pq.write_table(generate_people(count, SEED), path, row_group_size=100_000)


def resolve(records: pa.Table, entity_type: dict[str, Any]) -> tuple[pa.Table, Run]:
    """The clusters and the build of records from which the truth is withheld."""
    with scratch_project() as project:
        relation = project.load("records", records.drop_columns("true_entity"))
        configure(project, relation, entity_type)
        run = project.build()
        return clusters_of(project), run
