"""How long each command takes on the demo or on generated people, from start to exit."""

import argparse
import resource
import subprocess
import sys
from pathlib import Path

import duckdb

from benchmarks.harness import scratch_project, timed
from benchmarks.people import PEOPLE_ATTRIBUTES, generate_people
from integration_tests.project import REPOSITORY

ONEFOLD = Path(sys.executable).with_name("onefold")
RUNS = 3


def measure(folder: Path, *arguments: str) -> None:
    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def run() -> tuple[float, float]:
        before = cpu_seconds()
        process, seconds = timed(
            lambda: subprocess.run(
                [ONEFOLD, *arguments], cwd=folder, capture_output=True
            )
        )
        if process.returncode > 1:
            raise RuntimeError(process.stderr.decode())
        return cpu_seconds() - before, seconds

    cpu, wall = min(run() for _ in range(RUNS))
    print(f"{cpu:5.1f} CPU s {wall:5.1f} s  onefold {' '.join(arguments)}", flush=True)


def measure_all(database: Path) -> None:
    """On records of the two largest entities of people."""
    with duckdb.connect(database, read_only=True) as connection:
        ([one, *_, same],), ([other, *_],) = connection.sql(
            """
            select list(record_id order by record_key) from onefold__crosswalk
            where entity_type = 'person'
            group by entity_id order by count(*) desc, 1 limit 2
            """
        ).fetchall()
    folder = database.parent
    measure(folder, "--help")
    measure(folder, "dossier", one)
    measure(folder, "explain", one, same)
    measure(folder, "explain", one, other)
    measure(folder, "check")
    measure(folder, "assist", "--dry-run")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--demo", action="store_true", help="after make demo")
    arguments = parser.parse_args()
    if arguments.demo:
        measure_all(REPOSITORY / "demo.duckdb")
        return
    people = generate_people(arguments.records, 7).drop_columns("true_entity")
    with scratch_project() as project:
        source = {"relation": project.load("people", people), "key": "record_id"}
        person = {"attributes": PEOPLE_ATTRIBUTES, "sources": {"main": source}}
        project.configure({"entity_types": {"person": person}})
        project.build()
        measure_all(project.database)


if __name__ == "__main__":
    main()
