"""A matcher's pairs by score, with the points at which decisions change."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from onefold.inspection.warehouse import Row
from onefold.workbench.drawing.scale import Scale, Span


@dataclass(frozen=True)
class Block:
    """The pairs of one decision in one bin. `up` is measured from the axis."""

    bin: int
    decision: str
    count: int
    across: Span
    up: Span


@dataclass(frozen=True)
class Histogram:
    scale: Scale
    blocks: list[Block]
    totals: Counter[str]
    tallest: int
    marks: Mapping[str, float]


def histogram(
    bins: Sequence[Row], marks: Mapping[str, float], top: int | None
) -> Histogram:
    """`top` is where the scale ends, if it does."""
    heights: Counter[int] = Counter()
    totals: Counter[str] = Counter()
    for row in bins:
        heights[row["bin"]] += row["count"]
        totals[row["decision"]] += row["count"]
    ends = [*heights, *marks.values()]
    across = Scale(min(ends) - 1, top or max(ends) + 2)
    up = Scale(0, max(heights.values()))

    blocks = []
    stacked: Counter[int] = Counter()
    for row in bins:
        bin_, count = row["bin"], row["count"]
        blocks.append(
            Block(
                bin_,
                row["decision"],
                count,
                across.span(bin_ + 0.06, bin_ + 0.94),
                up.span(stacked[bin_], stacked[bin_] + count),
            )
        )
        stacked[bin_] += count
    return Histogram(across, blocks, totals, max(heights.values()), marks)
