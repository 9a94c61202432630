"""How much of the error the first answers in the review queue remove.

The folder is that of benchmarks.accuracy. Each review gets Same or Different by the labels
of its two records, in the rows that the workbench writes, and one more build follows.
"""

import argparse
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import mean

from benchmarks.accuracy import built, print_heading, print_row
from onefold.inspection.project import Project, find_project
from onefold.inspection.reading.reviews import read_reviews
from onefold.workbench.judgements.file import Change, ConsentError
from onefold.workbench.judgements.question import Reply
from onefold.workbench.queries.questions import read_question
from onefold.workbench.state import Workbench
from testbed.labelled import Labelled, read_labelled
from testbed.scoring import clusters_of

ANSWERS = 40
GOOD_ENOUGH = 0.95


def answer(project: Project, table: Labelled) -> None:
    """An answer that contradicts an earlier one is dropped, and still counts."""
    (entity_type,) = project.settings.entity_types.values()
    columns = (table.records[name].to_pylist() for name in ("record_id", "true_entity"))
    labels = dict(zip(*columns, strict=True))
    workbench = Workbench(project)
    with project.connect() as warehouse:
        labelled = (
            each
            for each in read_reviews(warehouse)
            if {labels[each.left_key], labels[each.right_key]} != {None}
        )
        for each in islice(labelled, ANSWERS):
            ids = list(dict.fromkeys([each.left_entity_id, each.right_entity_id]))
            question = read_question(warehouse, entity_type, ids, each.pair)
            is_same = labels[each.left_key] == labels[each.right_key]
            reply = Reply("same" if is_same else "different", "the labels")
            with suppress(ConsentError):
                workbench.judgements.apply(Change([question.answer(reply)]))
    workbench.require_seed("judgements").describe()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tables", nargs="*", help="the default is all")
    arguments = parser.parse_args()

    print_heading("set", "F1 before", f"F1 after {ANSWERS} answers", "error removed")
    shares = []
    for table in read_labelled(arguments.folder, arguments.tables):
        if "splink" not in table.notes:
            continue
        with built(table) as scratch:
            before = table.score(clusters_of(scratch))
            if before >= GOOD_ENOUGH:
                continue
            answer(find_project(scratch.folder, scratch.folder), table)
            scratch.build(
                "--vars",
                "{judgements: \"ref('onefold_judgements')\", max_changed_share: 1}",
            )
            after = table.score(clusters_of(scratch))
        shares.append((after - before) / (1 - before))
        print_row(table.name, before, after, f"{shares[-1]:.0%}")
    print_row("mean", "", "", f"{mean(shares):.0%}")


if __name__ == "__main__":
    main()
