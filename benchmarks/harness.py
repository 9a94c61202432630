"""What the benchmarks share: scratch projects, timing and scoring."""

import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.people import PEOPLE_ATTRIBUTES, generate_people
from integration_tests.project import Project, Run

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


def configure(
    project: Project, relation: str, entity_type: dict[str, Any], **settings: Any
) -> None:
    """One entity type, `person`, whose sources all read the relation."""
    sources = {
        name: {"relation": relation, "key": "record_id", **source}
        for name, source in entity_type.get("sources", {"main": {}}).items()
    }
    person = entity_type | {"sources": sources}
    project.configure({"entity_types": {"person": person}, **settings})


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


@dataclass(frozen=True)
class Accuracy:
    precision: float
    recall: float

    @classmethod
    def of(cls, clusters: pa.Table, truth: pa.Table) -> "Accuracy":
        """Pairwise accuracy of (record_id, cluster_id) by (record_id, true_entity).

        Where only some entities are labelled, it is seen from their records' side.
        """
        ((right, found, true),) = duckdb.sql(
            """
            select sum(agreeing - 1), sum(clustered - 1), sum(alike - 1) from (
                select
                    true_entity,
                    count(*) over (partition by cluster_id, true_entity) as agreeing,
                    count(*) over (partition by cluster_id) as clustered,
                    count(*) over (partition by true_entity) as alike
                from clusters join truth using (record_id)
            )
            where true_entity is not null
            """
        ).fetchall()
        return cls(right / max(found, 1), right / max(true, 1))

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0


def clusters_of(project: Project) -> pa.Table:
    return project.table(
        "select record_key as record_id, entity_id as cluster_id from onefold__crosswalk"
    )


def resolve(records: pa.Table, entity_type: dict[str, Any]) -> tuple[pa.Table, Run]:
    """The clusters and the build of records from which the truth is withheld."""
    with scratch_project() as project:
        relation = project.load("records", records.drop_columns("true_entity"))
        configure(project, relation, entity_type)
        run = project.build()
        return clusters_of(project), run


def one_per_entity(records: pa.Table) -> pa.Table:
    return duckdb.sql(
        "select distinct on (true_entity) * from records order by true_entity, record_id"
    ).to_arrow_table()


def merged_share(clusters: pa.Table) -> float:
    """The share of records that are in an entity with another."""
    sizes = clusters["cluster_id"].value_counts().field("counts").to_numpy()
    return float(sizes[sizes > 1].sum() / len(clusters))
