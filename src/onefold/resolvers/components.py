"""Transitive closure that stops short of a contradiction."""

from collections import defaultdict, deque
from collections.abc import Iterator

import numpy as np
import scipy

from onefold.primitives.arrays import NONE, Ints
from onefold.primitives.graph import closure
from onefold.resolvers.constraints import Constraints, absorb, clash
from onefold.resolvers.votes import Votes

# A record that cannot join its star's centre tries this many others that could not.
ALTERNATIVE_CENTRES = 32


def resolve(size: int, links: Votes, constraints: Constraints) -> Ints:
    clusters = closure(size, links.left, links.right)
    is_contested = constraints.in_contradiction(clusters)
    if not is_contested.any():
        return clusters
    settled = links[~is_contested[links.left]]
    contested = links[is_contested[links.left]]
    taken = list(
        _take_strongest_first(contested, constraints.among(is_contested), size)
    )
    left, right = np.array(taken, np.int64).reshape(-1, 2).T
    return closure(size, np.append(settled.left, left), np.append(settled.right, right))


def _take_strongest_first(
    links: Votes, constraints: Constraints, size: int
) -> Iterator[tuple[int, int]]:
    """Each link depends on those before it, so only contested components come here."""
    # Sorting by slot value puts a star's records that agree next to each other.
    held = np.full(size, NONE)
    np.maximum.at(held, constraints.records, constraints.values)
    links = links[
        np.lexsort(
            (links.star, links.right, held[links.right], links.left, -links.margin)
        )
    ]
    clusters = _ConstrainedSets(constraints)
    refused: dict[int, deque[int]] = defaultdict(
        lambda: deque(maxlen=ALTERNATIVE_CENTRES)
    )
    for left, right, star in np.column_stack(
        (links.left, links.right, links.star)
    ).tolist():
        for partner in (left, *refused.get(star, ())):
            if clusters.join(partner, right):
                yield partner, right
                break
        else:
            if star != NONE:
                refused[star].appendleft(right)


class _ConstrainedSets:
    def __init__(self, constraints: Constraints) -> None:
        self._sets = scipy.cluster.hierarchy.DisjointSet()
        self._slots = constraints.by_record()

    def join(self, left: int, right: int) -> bool:
        """Join two records' sets, unless their constraints contradict."""
        self._sets.add(left)
        self._sets.add(right)
        ours, theirs = self._slots[self._sets[left]], self._slots[self._sets[right]]
        if clash(ours, theirs):
            return False
        fewer, more = sorted((ours, theirs), key=len)
        self._sets.merge(left, right)
        absorb(more, fewer)
        self._slots[self._sets[left]] = more
        return True
