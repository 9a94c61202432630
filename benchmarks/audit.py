"""Whether an audit's intervals cover the true precision and recall of labelled tables.

The folder is that of benchmarks.accuracy. Each audit is answered from the labels.
"""

import argparse
from pathlib import Path
from statistics import mean

from benchmarks.accuracy import built, print_heading, print_row
from benchmarks.harness import Accuracy, clusters_of
from benchmarks.labelled import Labelled, read_labelled
from onefold.inspection.audit.store import (
    USUAL_SIZE,
    Estimate,
    read_estimates,
    start_audit,
)
from onefold.inspection.project import Project, find_project

MOST_DRAWS = 8000

# Where few records are labelled, more pairs are drawn, and the first that can be are
# answered. Going by the left record weighs them as `Accuracy` does.
ANSWERING = """
    with labels as (
        select crosswalk.record_id, true_entity from $onefold__crosswalk as crosswalk
        inner join truth on record_key = truth.record_id
    ),

    answers as (
        select rowid as place, if(lefts.true_entity = rights.true_entity, 'same', 'different') as verdict
        from (select rowid, * from $onefold__audit_pairs) as pairs
        inner join labels as lefts on left_id = lefts.record_id
        inner join labels as rights on right_id = rights.record_id
        where lefts.true_entity is not null
        qualify audit_number = max(audit_number) over ()
        order by pair_number limit $size
    )

    update $onefold__audit_pairs set verdict = answers.verdict from answers where rowid = place
"""


def audited(project: Project, table: Labelled) -> Estimate:
    (entity_type,) = project.settings.entity_types.values()
    size = MOST_DRAWS if table.records["true_entity"].null_count else USUAL_SIZE
    with project.connect(writes=True) as warehouse:
        start_audit(warehouse, entity_type, size)
        warehouse.connection.register("truth", table.records)
        warehouse.connection.execute(
            warehouse.resolved(ANSWERING), {"size": USUAL_SIZE}
        )
        return read_estimates(warehouse)[entity_type.name]


def covers(found: Estimate, true: Accuracy) -> bool:
    return (found.precision_low or 0) <= true.precision <= (
        found.precision_high or 0
    ) and (found.recall_low or 0) <= true.recall <= (found.recall_high or 0)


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
