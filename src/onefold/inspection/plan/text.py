"""A plan for the terminal, and for a pull request."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import astuple

from onefold.inspection.phrases import aligned, counted, printable
from onefold.inspection.plan.changes import Change, Part
from onefold.inspection.plan.plan import Plan

HEADINGS = [
    "entity type",
    "merges",
    "splits",
    "new ids",
    "restored ids",
    "retired ids",
    "records added",
    "removed",
    "moved",
]
STATUSES = {"pass": "passes", "warn": "warns", "fail": "FAILS", "error": "HAS AN ERROR"}
TITLES = {
    "merge": "Merge into",
    "split": "Split of",
    "new": "New",
    "growth": "Additions to",
    "retirement": "Retirement of",
}


def lines_of(plan: Plan) -> Iterator[str]:
    yield _headline(plan)
    if plan.totals:
        yield from ("", *aligned([HEADINGS, *_totals(plan)]))
    yield from ("", "Checks", *(f"  {line}" for line in _checks(plan)))
    for change in plan.changes or []:
        yield from ("", *_change(change))


def markdown_of(plan: Plan) -> Iterator[str]:
    """Whatever comes from the data or the settings is in a code block, or escaped."""
    yield from ("## Onefold plan", "", _headline(plan))
    if plan.totals:
        yield from ("", _table_row(HEADINGS), "|---" + "|--:" * len(HEADINGS[1:]) + "|")
        for name, *counts in _totals(plan):
            yield _table_row([re.sub(r"[^\w ]|\b_|_\b", _entity, name), *counts])
    yield from ("", "### Checks", "", *_code_block(_checks(plan)))
    if plan.changes:
        yield from ("", "### Largest changes")
        for change in plan.changes:
            yield from ("", *_code_block(_change(change)))


def _headline(plan: Plan) -> str:
    if plan.would_pass:
        outcome = "make these changes" if plan.totals else "regroup no record"
        return f"The next build would pass, and {outcome}."
    stopped = "The next build would be stopped, and commit nothing."
    return (
        f"{stopped} It would otherwise make these changes." if plan.totals else stopped
    )


def _totals(plan: Plan) -> Iterator[list[str]]:
    for name, *counts in map(astuple, plan.totals or []):
        yield [name, *(f"{count:,}" for count in counts)]


def _checks(plan: Plan) -> Iterator[str]:
    for verdict in plan.verdicts:
        yield f"{verdict.name} {STATUSES[verdict.status]}"
        yield from (f"  {line}" for line in verdict.details)
    for name in plan.not_rebuilt:
        yield f"{name} was read as it is, since building it would write outside the copy"


def _change(change: Change) -> Iterator[str]:
    size = counted(change.record_count, "record")
    yield f"{TITLES[change.kind]} {change.entity_type} {change.entity_id} ({size})"
    for part in change.parts:
        yield f"  {counted(part.record_count, 'record')} {_movement(change, part)}"
        rows = (
            [each.record, ", ".join(each.values.values())] for each in part.examples
        )
        yield from (f"  {line}" for line in aligned(rows))
    if unshown := change.part_count - len(change.parts):
        yield f"  and {counted(unshown, 'smaller part')}"
    if change.reasons:
        yield from ("  Why", *(f"    {reason}" for reason in change.reasons))


def _movement(change: Change, part: Part) -> str:
    if part.old_id == part.new_id:
        return "staying"
    if not part.old_id or not part.new_id:
        return "added" if part.new_id else "removed"
    is_arriving = part.new_id == change.entity_id
    return f"from {part.old_id}" if is_arriving else f"to {part.new_id}"


def _table_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _entity(character: re.Match[str]) -> str:
    return f"&#{ord(character[0])};"


def _code_block(lines: Iterable[str]) -> list[str]:
    texts = list(map(printable, lines))
    fence = "`" + max(["``", *re.findall("`+", " ".join(texts))], key=len)
    return [f"{fence}text", *texts, fence]
