"""Blocking keys for values that can be near each other, such as amounts and points."""

from functools import reduce

import numpy as np

from onefold.primitives import hashes
from onefold.primitives.arrays import Floats
from onefold.primitives.sets import Sets


def cells_of(*axes: Floats) -> Sets:
    """Each value's cell in two offset grids, since one would part close values at its lines."""
    lines = (
        np.floor(2 * axis[:, np.newaxis] + [0, 1]).astype(np.int64) for axis in axes
    )
    cells = reduce(hashes.combined, (each >> 1 for each in lines), np.arange(2))
    return Sets(cells.ravel(), np.arange(cells.size + 1, step=2))
