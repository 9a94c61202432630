"""A whole `dbt build` on DuckDB, with the settings that bound its memory."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import yaml

from benchmarks.harness import (
    PEOPLE,
    aside,
    build_after_parse,
    people_file,
    scratch_project,
)
from benchmarks.speed import f1_of
from testbed.project import configure
from testbed.scoring import clusters_of

SHARD_SIZE = 200_000
LIMIT_BYTES_PER_RECORD = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=2_000_000)
    parser.add_argument(
        "--keep", type=Path, help="a folder to keep the generated people in"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, scratch_project() as project:
        people = people_file(arguments.keep or Path(scratch), arguments.records)
        relation = aside(
            project.load, "people", f"select * exclude (true_entity) from '{people}'"
        )
        configure(project, relation, PEOPLE, shard_size=SHARD_SIZE)
        profiles = yaml.safe_load((project.folder / "profiles.yml").read_text())
        limit = f"{LIMIT_BYTES_PER_RECORD * arguments.records // 10**6}MB"
        bounds = {"threads": 1, "settings": {"memory_limit": limit}}
        profiles["shop"]["outputs"]["dev"] |= bounds
        project.write("profiles.yml", profiles)
        cost = build_after_parse(project).cost
        f1 = aside(f1_of, partial(clusters_of, project), people)
        print(
            f"{arguments.records:,} records: {cost}, {cost.cpu_seconds:.0f} CPU s, F1 {f1:.4f}"
        )


if __name__ == "__main__":
    main()
