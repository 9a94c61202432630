"""What the benchmarks share: scratch projects, timing and scoring."""

import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import pyarrow as pa

from integration_tests.project import Project

Result = TypeVar("Result")


@contextmanager
def scratch_project() -> Iterator[Project]:
    with tempfile.TemporaryDirectory() as folder:
        yield Project(Path(folder), cold_start=True)


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def peak_dbt_gigabytes() -> float:
    """The most memory that any dbt process has used so far, on Linux."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20


@dataclass(frozen=True)
class Accuracy:
    precision: float
    recall: float

    @classmethod
    def of(cls, clusters: pa.Table, truth: pa.Table) -> "Accuracy":
        """Pairwise accuracy of (record_id, cluster_id) by (record_id, true_entity)."""
        joined = duckdb.sql("from clusters join truth using (record_id)")

        def pairs(columns: str) -> int:
            sizes = joined.aggregate("count(*) as size", columns)
            return int(sizes.sum("size * (size - 1) // 2").fetchall()[0][0])

        right = pairs("cluster_id, true_entity")
        return cls(
            right / max(pairs("cluster_id"), 1), right / max(pairs("true_entity"), 1)
        )

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0


def resolve(records: pa.Table, entity_type: dict[str, Any]) -> pa.Table:
    """Build with every source reading the records, from which the truth is withheld."""
    with scratch_project() as project:
        relation = project.load("records", records.drop_columns("true_entity"))
        sources = {
            name: {**source, "relation": relation}
            for name, source in entity_type["sources"].items()
        }
        project.configure(
            {"entity_types": {"thing": {**entity_type, "sources": sources}}}
        )
        project.build()
        return project.table(
            "select record_key as record_id, entity_id as cluster_id from onefold__crosswalk"
        )


def one_per_entity(records: pa.Table) -> pa.Table:
    return duckdb.sql(
        "select distinct on (true_entity) * from records order by true_entity, record_id"
    ).to_arrow_table()


def merged_share(clusters: pa.Table) -> float:
    """The share of records that are in an entity with another."""
    sizes = clusters["cluster_id"].value_counts().field("counts").to_numpy()
    return float(sizes[sizes > 1].sum() / len(clusters))
