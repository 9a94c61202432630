"""Whether an audit's intervals cover the true precision and recall of labelled tables.

The folder is that of benchmarks.accuracy. Each audit is answered from the labels.
"""

import argparse
from pathlib import Path
from statistics import mean

from benchmarks.accuracy import built, print_heading, print_row
from onefold.inspection.project import find_project
from testbed.audits import audited, covers
from testbed.labelled import read_labelled
from testbed.scoring import Accuracy, clusters_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tables", nargs="*", help="the default is all")
    parser.add_argument("--audits", type=int, default=1, help="for each table")
    arguments = parser.parse_args()

    print_heading("set", "precision", "first audit", "recall", "first audit", "covered")
    coverage = []
    for table in read_labelled(arguments.folder, arguments.tables):
        if "splink" not in table.notes:
            continue
        with built(table) as scratch:
            true = Accuracy.of(clusters_of(scratch), table.records)
            project = find_project(scratch.folder, scratch.folder)
            audits = [audited(project, table) for _ in range(arguments.audits)]
        first = audits[0]
        coverage.append([covers(each, true) for each in audits])
        print_row(
            table.name,
            true.precision,
            f"{first.pairwise_precision:.2f} ({first.precision_low:.2f} to {first.precision_high:.2f})",
            true.recall,
            f"{first.pairwise_recall:.2f} ({first.recall_low:.2f} to {first.recall_high:.2f})",
            f"{sum(coverage[-1])} of {len(audits)}",
        )
    counts = [sum(each) for each in zip(*coverage, strict=True)]
    print(f"\nSets covered by each audit: {counts}, {mean(counts):.1f} on average")


if __name__ == "__main__":
    main()
