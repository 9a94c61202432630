"""What `onefold audit` prints."""

from collections.abc import Iterator, Mapping
from textwrap import wrap

from onefold.inspection.audit.store import Estimate
from onefold.inspection.phrases import aligned, counted


def estimate_lines(estimates: Mapping[str, Estimate | None]) -> Iterator[str]:
    for name, each in estimates.items():
        if each is None:
            yield f"{name}: no two records are merged or alike, so there is nothing to ask."
            continue
        answered = each.pair_count - each.open_count
        yield f"{name}: {answered} of {counted(each.pair_count, 'pair')} answered."
        if each.example_count:
            yield from _figures(each)
    found = list(filter(None, estimates.values()))
    if any(each.open_count for each in found):
        yield "Run onefold workbench, and answer them under Audit."
    if not all(each.is_current for each in found):
        yield "To measure today's entities, run onefold audit --again."


def _figures(each: Estimate) -> Iterator[str]:
    measures = {
        "precision": (each.pairwise_precision, each.precision_low, each.precision_high),
        "recall": (each.pairwise_recall, each.recall_low, each.recall_high),
    }
    yield from aligned(
        (name, "unknown")
        if value is None
        else (name, f"{value:.0%}", f"between {low:.0%} and {high:.0%}")
        for name, (value, low, high) in measures.items()
    )
    yield from wrap(each.note, 88, initial_indent="  ", subsequent_indent="  ")
