"""A whole `dbt build` beside a whole Splink run, and a build after a 1% change."""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.harness import (
    PEOPLE,
    aside,
    build_after_parse,
    people_file,
    scratch_project,
)
from benchmarks.shapes import SHAPES
from testbed.cold_start import python
from testbed.project import REPOSITORY, configure
from testbed.scoring import Accuracy, clusters_of

SIZES = (1_000, 100_000, 1_000_000, 5_000_000)
COMPANY_COUNT = 1_000_000
PYTHON_STAGES = ("cleaned_records", "matching", "clusters")
# Of each thousand records, four are edited, three deleted, and three come in again.
CHANGED = """
    with drawn as (select *, hash(record_id) % 1000 as lot from ({records}))
    select * exclude (lot) replace (if(lot < 4, address || 'a', address) as address)
    from drawn where lot not between 4 and 6
    union all
    select * exclude (lot) replace ('new' || record_id as record_id, null as dob)
    from drawn where lot between 7 and 9
"""


def f1_of(read_clusters: Callable[[], pa.Table], people: Path) -> float:
    truth = pq.read_table(people, columns=["record_id", "true_entity"])
    return Accuracy.of(read_clusters(), truth).f1


def trivial_build() -> None:
    with scratch_project() as project:
        shutil.rmtree(project.folder / "dbt_packages")
        (project.folder / "packages.yml").unlink()
        project.write("models/trivial.sql", "select 1 as one")
        print(f"One trivial model: {build_after_parse(project).cost}", flush=True)


def onefold(people: Path) -> None:
    records = f"select * exclude (true_entity) from '{people}'"
    with scratch_project() as project:
        configure(project, aside(project.load, "people", records), PEOPLE)
        first = build_after_parse(project)
        stages = sum(first.seconds[f"int_onefold__{name}"] for name in PYTHON_STAGES)
        f1 = aside(f1_of, partial(clusters_of, project), people)
        print(f"  Onefold: {first.cost}, F1 {f1:.4f}")
        print(f"  Its cleaning, matching and clustering: {stages:.1f} s", flush=True)
        print(
            "  Its slowest models:",
            {
                name: round(first.seconds[name], 1)
                for name in sorted(first.seconds, key=first.seconds.get)[-8:]
            },
        )

        aside(project.load, "people", CHANGED.format(records=records))
        second = build_after_parse(project).cost
        share = second.seconds / first.cost.seconds
        print(f"  After a 1% change: {second}, {share:.0%} of the first", flush=True)
        print(f"  With no change: {build_after_parse(project).cost}", flush=True)


def splink(program: str, records: Path, people: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        clusters = Path(folder) / "clusters.parquet"
        exit_code, output, cost = python(
            REPOSITORY, "-m", f"benchmarks.{program}", records.resolve(), clusters
        )
        if exit_code:
            raise SystemExit(output)
        f1 = aside(f1_of, partial(pq.read_table, clusters), people)
    print(f"  Splink: {cost}, F1 {f1:.4f}", flush=True)


def companies(people: Path) -> None:
    """A second shape of data, on which no speed was tuned."""
    shape = SHAPES["companies"]
    with scratch_project() as project:
        records = project.folder / "companies.parquet"
        aside(_export, shape.query(people), records)
        relation = aside(project.load, "companies", f"from '{records}'")
        configure(project, relation, {"attributes": shape.attributes})
        cost = build_after_parse(project).cost
        f1 = aside(f1_of, partial(clusters_of, project), people)
        print(f"  As companies, Onefold: {cost}, F1 {f1:.4f}", flush=True)
        splink("splink_companies", records, people)


def _export(query: str, path: Path) -> None:
    duckdb.sql(query).to_parquet(str(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, nargs="+", default=SIZES)
    parser.add_argument(
        "--keep", type=Path, help="a folder to keep the generated people in"
    )
    arguments = parser.parse_args()
    trivial_build()
    with tempfile.TemporaryDirectory() as scratch:
        for count in arguments.records:
            people = people_file(arguments.keep or Path(scratch), count)
            print(f"{count:,} records", flush=True)
            onefold(people)
            splink("splink_peer", people, people)
            if count == COMPANY_COUNT:
                companies(people)


if __name__ == "__main__":
    main()
