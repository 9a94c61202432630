"""How long each command takes on the demo or on generated people, from start to exit."""

import argparse
import sys
from pathlib import Path
from statistics import median

import duckdb

from benchmarks.harness import people_project
from onefold.inspection import parse_cache
from onefold.inspection.project import find_project
from testbed.cold_start import python
from testbed.project import REPOSITORY

ONEFOLD = Path(sys.executable).with_name("onefold")
RUNS = 3


def measure(folder: Path, *arguments: str) -> None:
    def run() -> float:
        exit_code, output, cost = python(folder, ONEFOLD, *arguments)
        if exit_code not in (0, 1):
            raise SystemExit(output)
        return cost.seconds

    (folder / parse_cache.FILE).unlink(missing_ok=True)
    first, later = run(), median(run() for _ in range(RUNS))
    print(
        f"{first:4.1f} s, then {later:4.1f} s: onefold {' '.join(arguments)}",
        flush=True,
    )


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
        known = connection.sql(
            f"""
            unpivot (
                select columns(* exclude (reported_by))::text
                from onefold__observations where record_id = '{one}'
            )
            on columns(*)
            """
        ).fetchall()
    folder = database.parent
    attributes = find_project(folder, folder).settings.entity_types["person"].attributes
    (name, value), *others = (each for each in known if each[0] in attributes)
    typed = [f"{name}={value[:2]}x{value[3:]}", *map("=".join, others)]
    measure(folder, "--help")
    measure(folder, "dossier", one)
    measure(folder, "find", *typed)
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
