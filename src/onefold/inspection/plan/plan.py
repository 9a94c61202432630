"""The steps of a plan."""

from contextlib import suppress
from dataclasses import dataclass, replace

from onefold.inspection.errors import NotBuiltError
from onefold.inspection.plan import commit
from onefold.inspection.plan.changes import Change, describe
from onefold.inspection.plan.commit import Totals
from onefold.inspection.plan.scratch_copy import scratch_copy
from onefold.inspection.plan.trial_build import Verdict, nodes_outside, trial_build
from onefold.inspection.project import Project


@dataclass(frozen=True)
class Plan:
    """Unless the build `would_pass`, `totals` and `changes` are what it is kept from doing.

    They are None where an error ended the trial. `not_rebuilt` names the user's models
    that were read as they are.
    """

    would_pass: bool
    verdicts: list[Verdict]
    totals: list[Totals] | None
    changes: list[Change] | None
    not_rebuilt: list[str]


def make_plan(project: Project, most_changes: int) -> Plan:
    with scratch_copy(project) as (copy, folder):
        last_seq = 0
        with suppress(NotBuiltError), copy.connect() as warehouse:
            last_seq = commit.read_last_seq(warehouse)

        verdicts = trial_build(copy, folder)
        plan = Plan(
            would_pass=not any(each.stops_the_build for each in verdicts),
            verdicts=verdicts,
            totals=None,
            changes=None,
            not_rebuilt=[node.name for node in nodes_outside(copy)],
        )
        if any(each.status == "error" for each in verdicts):
            return plan

        with copy.connect() as warehouse:
            totals = commit.read_totals(warehouse, last_seq)
            largest = commit.read_largest_changes(warehouse, last_seq, most_changes)
        changes = [describe(copy, last_seq, each) for each in largest]
        return replace(plan, totals=totals, changes=changes)
