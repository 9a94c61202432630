"""A whole `dbt build` beside a whole Splink run, and a build after a 1% change."""

import argparse
import shutil
import tempfile
from pathlib import Path

from benchmarks import processes
from benchmarks.harness import scratch_project
from benchmarks.people import PEOPLE_ATTRIBUTES
from benchmarks.processes import aside

SIZES = (1_000, 100_000, 1_000_000, 5_000_000, 10_000_000)
MOST_FOR_SPLINK = 5_000_000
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


def trivial_build() -> None:
    with scratch_project() as project:
        shutil.rmtree(project.folder / "dbt_packages")
        (project.folder / "packages.yml").unlink()
        project.write("models/trivial.sql", "select 1 as one")
        print(f"One trivial model: {processes.build(project)}", flush=True)


def onefold(people: Path) -> None:
    records = f"select * exclude (true_entity) from '{people}'"
    with scratch_project() as project:
        source = {
            "relation": aside(project.load, "people", records),
            "key": "record_id",
        }
        person = {"attributes": PEOPLE_ATTRIBUTES, "sources": {"main": source}}
        project.configure({"entity_types": {"person": person}})
        first = processes.build(project)
        by_model = processes.seconds_by_model(project)
        stages = sum(by_model[f"int_onefold__{name}"] for name in PYTHON_STAGES)
        f1 = aside(processes.f1_of_build, project, people)
        print(f"  Onefold: {first}, F1 {f1:.4f}")
        print(f"  Its cleaning, matching and clustering: {stages:.1f} s", flush=True)

        aside(project.load, "people", CHANGED.format(records=records))
        second = processes.build(project)
        share = second.seconds / first.seconds
        print(f"  After a 1% change: {second}, {share:.0%} of the first", flush=True)


def splink(people: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        clusters = Path(folder) / "clusters.parquet"
        cost = processes.python("-m", "benchmarks.splink_peer", people, clusters)
        f1 = aside(processes.f1_of_file, clusters, people)
    print(f"  Splink: {cost}, F1 {f1:.4f}", flush=True)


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
            people = processes.people_file(arguments.keep or Path(scratch), count)
            print(f"{count:,} records", flush=True)
            onefold(people)
            if count <= MOST_FOR_SPLINK:
                splink(people)


if __name__ == "__main__":
    main()
