"""How long each command takes on the demo or on generated people, from start to exit."""

import argparse
import sys
from pathlib import Path

import duckdb

from benchmarks.harness import people_project
from testbed.cold_start import python
from testbed.project import REPOSITORY

ONEFOLD = Path(sys.executable).with_name("onefold")
RUNS = 3


def measure(folder: Path, *arguments: str) -> None:
    def run() -> tuple[float, float]:
        exit_code, output, cost = python(folder, ONEFOLD, *arguments)
        if exit_code not in (0, 1):
            raise SystemExit(output)
        return cost.cpu_seconds, cost.seconds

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
    with people_project(arguments.records) as project:
        project.build()
        measure_all(project.database)


if __name__ == "__main__":
    main()
