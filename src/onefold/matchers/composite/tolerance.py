"""Measures for numbers and datetimes: 1 when close enough, else 0."""

from abc import abstractmethod

import numpy as np

from onefold.attributes.dates import as_moments
from onefold.attributes.number import as_numbers
from onefold.matchers.composite.measure import Measure, Tile
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.strings import Strings
from onefold.settings import TargetField


class Tolerance(Measure):
    @abstractmethod
    def agree(self, left: Ints, right: Ints) -> Mask:
        """Whether values are close enough, for codes of any shapes that broadcast."""

    def score(self, left: Ints, right: Ints) -> Floats:
        return self.agree(left, right).astype(np.float64)

    def close_tile(self, rows: Ints, columns: Ints) -> Tile:
        return self.agree(rows[:, np.newaxis], columns).astype(np.float32)


class NumberOffset(Tolerance):
    def __init__(self, values: Strings, field: TargetField) -> None:
        self._numbers = as_numbers(values)
        self._field = field

    def agree(self, left: Ints, right: Ints) -> Mask:
        if self._field.offset == 0:
            return np.asarray(left == right)
        ours, theirs = self._numbers[left], self._numbers[right]
        larger = np.maximum(np.abs(ours), np.abs(theirs))
        scale = larger if self._field.match_type == "relative" else 1
        # 1.1 and 1.0 are 0.1 apart, though their nearest floats are not.
        rounding = 2 * np.spacing(larger)
        return np.asarray(
            np.abs(ours - theirs) <= self._field.offset * scale + rounding
        )


class TimeOffset(Tolerance):
    def __init__(self, values: Strings, field: TargetField) -> None:
        self._moments = as_moments(values)
        self._offset = np.timedelta64(round(field.offset_seconds * 1e6), "us")

    def agree(self, left: Ints, right: Ints) -> Mask:
        gaps = np.abs(self._moments[left] - self._moments[right])
        return np.asarray((gaps <= self._offset) | (left == right))


class TimeBucket(Tolerance):
    def __init__(self, values: Strings, field: TargetField) -> None:
        moments = as_moments(values)
        if field.granularity == "Week":
            # numpy's weeks begin on Thursday, as 1970 did.
            moments = moments + np.timedelta64(3, "D")
        unit = str(field.granularity)[0]
        self._buckets = moments.astype(f"datetime64[{unit}]")

    def agree(self, left: Ints, right: Ints) -> Mask:
        return np.asarray(
            (self._buckets[left] == self._buckets[right]) | (left == right)
        )
