"""Accuracy and calibration on labelled tables, with default settings.

The folder has a Parquet file for each table, with record_id, source and true_entity.
Its sets.yml and traps.yml give each table's attributes and columns, and Splink's figures
or the least score that the table should reach.
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

import pyarrow as pa

from benchmarks.harness import scratch_project
from testbed.labelled import Labelled, read_labelled
from testbed.library import resolve_in_process
from testbed.project import Project, configure
from testbed.scoring import SCORE_BOUNDS, Accuracy, calibration, clusters_of

PAIRS = """
    select ours.record_key as left_key, theirs.record_key as right_key, score
    from onefold__scores
    join onefold__crosswalk as ours on left_id = ours.record_id
    join onefold__crosswalk as theirs on right_id = theirs.record_id
"""


@contextmanager
def built(table: Labelled) -> Iterator[Project]:
    sources = {
        name: {
            "filter": f"source = '{name}'",
            "duplicate_free": name in table.duplicate_free,
        }
        for name in table.sources
    }
    named = {f"source_{number}": each for number, each in enumerate(sources.values())}
    with scratch_project() as project:
        relation = project.load("records", table.records.drop_columns("true_entity"))
        configure(project, relation, {"attributes": table.attributes, "sources": named})
        project.build()
        yield project


def through_dbt(table: Labelled) -> tuple[pa.Table, pa.Table]:
    """The clusters and the scored pairs."""
    with built(table) as project:
        return clusters_of(project), project.table(PAIRS)


def through_library(table: Labelled) -> tuple[pa.Table, pa.Table]:
    resolved = resolve_in_process(table)
    return resolved.clusters, resolved.scores


def print_row(*cells: object) -> None:
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def print_heading(*headings: str) -> None:
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")


def print_calibration(by_table: list[dict[float, tuple[int, float, float]]]) -> None:
    """Each table with 30 pairs in a range counts once there, so that no large one decides."""
    print_heading("scores from", "sets", "pairs", "mean score", "true")
    for bound in SCORE_BOUNDS:
        if rows := [each[bound] for each in by_table if each.get(bound, [0])[0] >= 30]:
            counts, scores, shares = zip(*rows, strict=True)
            print_row(
                f"{bound}", len(rows), f"{sum(counts):,}", mean(scores), mean(shares)
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tables", nargs="*", help="the default is all")
    parser.add_argument("--library", action="store_true", help="skip dbt, for speed")
    arguments = parser.parse_args()
    resolve = through_library if arguments.library else through_dbt
    tables = list(read_labelled(arguments.folder, arguments.tables))

    if sets := [table for table in tables if "splink" in table.notes]:
        print_heading(
            "set",
            "records",
            "precision",
            "recall",
            "F1",
            "Splink at 0.9",
            "Splink at its best",
        )
        figures, calibrations = [], []
        for table in sets:
            clusters, pairs = resolve(table)
            accuracy = Accuracy.of(clusters, table.records)
            splink = table.notes["splink"]
            figures.append((accuracy.f1, splink["default"], splink["best"]))
            calibrations.append(calibration(table.records, pairs))
            print_row(
                table.name,
                f"{len(clusters):,}",
                accuracy.precision,
                accuracy.recall,
                *figures[-1],
            )
        print_row("mean", "", "", "", *map(mean, zip(*figures, strict=True)))
        print_calibration(calibrations)

    if traps := [table for table in tables if "least" in table.notes]:
        print_heading("table", "score", "least")
        for table in traps:
            print_row(table.name, table.score(resolve(table)[0]), table.notes["least"])


if __name__ == "__main__":
    main()
