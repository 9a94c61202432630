"""The interface of a field's similarity measure."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from onefold.primitives.arrays import Floats, Ints, run_starts

Tile = NDArray[np.float32]


class Measure(ABC):
    """Scores from 0 to 1 between a column's distinct values, given by their codes.

    A tile compares every row with every column. Its entries may be too high but
    never too low, so a pair that a tile rules out cannot be a match.
    """

    @abstractmethod
    def score(self, left: Ints, right: Ints) -> Floats:
        """The exact score of each pair."""

    @abstractmethod
    def close_tile(self, rows: Ints, columns: Ints) -> Tile:
        """Bounds at or near the scores."""

    def rough_tile(self, rows: Ints, columns: Ints) -> Tile:
        """Bounds that are cheap to find."""
        return self.close_tile(rows, columns)


def reduce_runs(combine: np.ufunc, tile: Tile, owners: Ints, axis: int) -> Tile:
    """Combine the neighbouring rows or columns of a tile that have one owner."""
    reduced: Tile = combine.reduceat(tile, np.flatnonzero(run_starts(owners)), axis)
    return reduced
