"""Timing whole processes, from a parent that stays small.

Linux counts a parent's peak memory into its child's, so large data is made and loaded
in another process.
"""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pyarrow.parquet as pq

from benchmarks.harness import Accuracy
from benchmarks.people import generate_people
from integration_tests.project import Project

Result = TypeVar("Result")
SEED = 7


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def python(*arguments: str | Path, folder: Path | None = None) -> Cost:
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        cost = Cost(time.perf_counter() - start, usage.ru_maxrss / 2**20)
        if status:
            log.seek(0)
            raise RuntimeError(log.read())
    return cost


def build(project: Project) -> Cost:
    """A whole `dbt build`, with the parse of the project cached as it is day to day."""
    dbt = "-c", "from dbt.cli.main import cli; cli()"
    python(*dbt, "parse", folder=project.folder)
    return python(*dbt, "build", folder=project.folder)


def seconds_by_model(project: Project) -> dict[str, float]:
    results = json.loads((project.folder / "target" / "run_results.json").read_text())
    return {
        node["unique_id"].split(".")[2]: node["execution_time"]
        for node in results["results"]
    }


def aside(work: Callable[..., Result], *arguments: Any) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def people_file(folder: Path, count: int) -> Path:
    path = folder / f"people_{count}_seed_{SEED}.parquet"
    if not path.exists():
        aside(_write_people, path, count)
    return path


def f1_of_build(project: Project, people: Path) -> float:
    query = "select record_key as record_id, entity_id as cluster_id from onefold__crosswalk"
    return Accuracy.of(project.table(query), _truth(people)).f1


def f1_of_file(clusters: Path, people: Path) -> float:
    return Accuracy.of(pq.read_table(clusters), _truth(people)).f1


def _truth(people: Path) -> Any:
    return pq.read_table(people, columns=["record_id", "true_entity"])


def _write_people(path: Path, count: int) -> None:
    pq.write_table(generate_people(count, SEED), path, row_group_size=100_000)
