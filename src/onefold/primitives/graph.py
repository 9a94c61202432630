"""Connected components."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from onefold.primitives.arrays import Ints, first_of_each


def closure(size: int, left: Ints, right: Ints) -> Ints:
    """For each node, the lowest node that it is connected to."""
    edges = coo_array((np.ones(len(left), np.bool_), (left, right)), shape=(size, size))
    _, components = connected_components(edges, directed=False)
    numbers: Ints = components.astype(np.int64)
    return first_of_each(numbers)[numbers]
