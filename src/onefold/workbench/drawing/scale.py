"""Values as places along a chart, in percent, so that it fits any width."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    start: float
    width: float


@dataclass(frozen=True)
class Scale:
    least: float
    most: float

    def place(self, value: float) -> float:
        share = (value - self.least) / ((self.most - self.least) or 1)
        return round(100 * min(max(share, 0), 1), 2)

    def span(self, one: float, other: float) -> Span:
        start, end = sorted((self.place(one), self.place(other)))
        return Span(start, round(end - start, 2))

    def ticks(self) -> list[float]:
        """Up to eight round values."""
        extent = (self.most - self.least) or 1
        unit = 10.0 ** math.floor(math.log10(extent / 7))
        step = next(unit * each for each in (1, 2, 5, 10) if extent / (unit * each) < 8)
        numbers = range(math.ceil(self.least / step), math.floor(self.most / step) + 1)
        return [round(number * step, 6) for number in numbers]
