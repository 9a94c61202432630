"""The composite score of a pair, and bounds on it for a tile of pairs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from onefold.comparing.wording import Rarity
from onefold.matchers.composite.fuzzy import fuzzy_measure
from onefold.matchers.composite.measure import Measure, Tile, reduce_runs
from onefold.matchers.composite.tolerance import NumberOffset, TimeBucket, TimeOffset
from onefold.matchers.links import TOLERANCE, Links
from onefold.primitives.arrays import Floats, Ints, Pairs
from onefold.primitives.column import Column
from onefold.primitives.strings import Strings
from onefold.settings import TargetField

TOLERANCES: dict[str, Callable[[Strings, TargetField], Measure]] = {
    "absolute": NumberOffset,
    "relative": NumberOffset,
    "offset": TimeOffset,
    "granularity": TimeBucket,
}
# Tiles are single precision. This margin is far above their rounding error.
TILE_SLACK = 1e-3
# Above this share of open pairs, one more tile is cheaper than scoring each pair.
CROWDED_SHARE = 0.04


@dataclass(frozen=True)
class Field:
    column: Column
    measure: Measure
    weight: float
    skips_missing: bool

    @classmethod
    def of(
        cls,
        column: Column,
        target: TargetField,
        rarity: Rarity | None,
        least: float = 0,
    ) -> "Field":
        """No pair matches with a lower score than `least` here."""
        if target.match_type == "fuzzy":
            measure = fuzzy_measure(column.values, target, rarity, least)
        else:
            measure = TOLERANCES[target.match_type](column.values, target)
        return cls(column, measure, target.weight, target.on_missing == "skip")

    def scores(self, left: Ints, right: Ints) -> Floats:
        return self.column.best(left, right, self.measure.score)

    def counted_weights(self, left: Ints, right: Ints) -> Floats:
        has_both = self.column.is_present[left] & self.column.is_present[right]
        return np.where(has_both | (not self.skips_missing), self.weight, 0.0)

    def tile(
        self,
        of_values: Callable[[Ints, Ints], Tile],
        rows: Ints,
        columns: Ints,
        threshold: float,
    ) -> Tile:
        """Bounds between rows, from bounds between their values.

        Leaving a field out has the same effect on a match as scoring the threshold.
        """
        column = self.column
        has_row, has_column = column.is_present[rows], column.is_present[columns]
        if has_row.any() and has_column.any():
            if column.is_scalar:
                stand_in = column.codes[0]
                tile = of_values(
                    np.where(has_row, column.first[rows], stand_in),
                    np.where(has_column, column.first[columns], stand_in),
                )
            else:
                tile = self._best_of_arrays(of_values, rows, columns)
        else:
            tile = np.empty((len(rows), len(columns)), np.float32)
        tile[~has_row] = tile[:, ~has_column] = threshold if self.skips_missing else 0
        tile *= np.float32(self.weight)
        return tile

    def _best_of_arrays(
        self, of_values: Callable[[Ints, Ints], Tile], rows: Ints, columns: Ints
    ) -> Tile:
        column = self.column
        (down, ours), (across, theirs) = map(column.entries, (rows, columns))
        elements = of_values(column.codes[ours], column.codes[theirs])
        best = reduce_runs(np.maximum, elements, down, 0)
        tile = np.empty((len(rows), len(columns)), np.float32)
        present = np.ix_(column.is_present[rows], column.is_present[columns])
        tile[present] = reduce_runs(np.maximum, best, across, 1)
        return tile


@dataclass(frozen=True)
class Formula:
    """The weighted fields of a matcher. With none, every pair scores 1."""

    fields: list[Field]
    threshold: float

    @property
    def values_per_row(self) -> int:
        """The mean number of values in a row of the fullest field."""
        columns = (field.column for field in self.fields)
        return max((len(c.codes) // max(len(c), 1) for c in columns), default=1)

    def matches(self, left: Ints, right: Ints) -> Links:
        """The pairs that reach the threshold, with their exact scores."""
        if not self.fields:
            return Links.between(left, right, np.ones(len(left)))
        totals = np.sum(
            [field.counted_weights(left, right) for field in self.fields], 0
        )
        best_case = totals.copy()
        for field in self.fields:
            scores = field.scores(left, right)
            best_case -= field.counted_weights(left, right) * (1 - scores)
            is_open = best_case >= (self.threshold - TOLERANCE) * totals
            left, right = left[is_open], right[is_open]
            totals, best_case = totals[is_open], best_case[is_open]
        scores = np.divide(best_case, totals, np.zeros(len(totals)), where=totals > 0)
        links = Links.between(left, right, scores.round(12).clip(0, 1))
        return links[links.score >= self.threshold - TOLERANCE]

    def possible_pairs(self, rows: Ints, columns: Ints) -> Pairs:
        """Pairs of a row and a later column, among which is every match."""
        needed = (self.threshold - TILE_SLACK) * sum(f.weight for f in self.fields)
        tiles = [
            field.tile(field.measure.rough_tile, rows, columns, self.threshold)
            for field in self.fields
        ]
        bound = sum(tiles[1:], start=tiles[0])
        is_open = bound >= needed
        for field, rough in zip(self.fields, tiles, strict=True):
            if np.count_nonzero(is_open) <= CROWDED_SHARE * is_open.size:
                break
            close = field.tile(field.measure.close_tile, rows, columns, self.threshold)
            bound = bound - rough + close
            is_open = bound >= needed
        down, across = np.divmod(np.flatnonzero(is_open), len(columns))
        left, right = rows[down], columns[across]
        return left[left < right], right[left < right]
