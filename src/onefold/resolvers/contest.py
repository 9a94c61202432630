"""Merging the groups of contested components, best-supported pair first."""

import heapq
from collections.abc import Iterator
from itertools import islice

import numpy as np

from onefold.primitives.arrays import (
    NONE,
    Ints,
    Pairs,
    distinct,
    offsets_of,
    order_by,
    slices_by_cost,
)
from onefold.progress import tracked
from onefold.resolvers.constraints import Constraints, Slots, absorb, clash
from onefold.resolvers.tallies import Graph, Tallies, Tally
from onefold.resolvers.votes import Votes

# The agreement that a merge needs. It eases with a group's size, because a large
# entity has variants of variants, many of which are far apart.
SMALL_GROUP, MIDDLING_GROUP, LARGE_GROUP = 4, 12, 100
NEEDED_AGREEMENTS = np.interp(
    np.log(np.arange(LARGE_GROUP + 1).clip(min=1)),
    np.log([SMALL_GROUP, MIDDLING_GROUP, LARGE_GROUP]),
    [0.5, 0.33, 0.25],
).tolist()
# Two merges are equally good when they are this close.
TIED_AGREEMENT, TIED_BITS = 0.05, 0.25
# Checking only so many keeps a hub with very many edges near-linear.
RIVALS_CHECKED = 64
# Components are independent, and a graph of this many edges stays in the cache.
EDGES_AT_ONCE = 500
POP_COST = 16

Entry = tuple[float, float, bool, int, int]


def merges(chains: Ints, groups: Ints, votes: Votes, constraints: Constraints) -> Pairs:
    """The pairs of groups that become one, each within its chain."""
    slots = constraints.held_by(groups).by_record()
    # Copies of one record are no variants, so a star counts once.
    compared = votes[votes.star == NONE]
    voters = distinct(np.append(compared.left, compared.right))
    sizes = np.bincount(groups[voters], minlength=len(groups)).tolist()

    tallies = Tallies.between(groups, votes)
    order = order_by(chains[tallies.left])
    edge_counts = np.bincount(chains[tallies.left])
    parts = list(slices_by_cost(edge_counts, EDGES_AT_ONCE))
    starts, merged = offsets_of(edge_counts), []
    for part in tracked(parts, len(parts), "Settling contested entities"):
        graph = tallies[order[starts[part.start] : starts[part.stop]]].as_graph()
        merged += Contest(graph, slots, sizes).merges()
    left, right = np.array(merged, np.int64).reshape(-1, 2).T
    return left, right


class Contest:
    """A graph of groups, whose best edge is contracted until no good one is left.

    The group with fewer edges moves into the other, so the work is near-linear.
    """

    def __init__(self, graph: Graph, slots: dict[int, Slots], sizes: list[int]) -> None:
        self._graph, self._slots, self._sizes = graph, slots, sizes

    def merges(self) -> list[tuple[int, int]]:
        graph, merged, outdated_count = self._graph, [], 0
        queue = [
            entry
            for left, neighbours in graph.items()
            for right, tally in neighbours.items()
            if left < right and (entry := self._entry(left, right, tally))
        ]
        heapq.heapify(queue)
        while queue:
            entry = heapq.heappop(queue)
            *_, left, right = entry
            if left not in graph or right not in graph:
                outdated_count += 1
                # Sweeping out the outdated entries is far cheaper than popping each.
                if outdated_count * POP_COST > len(queue):
                    queue = [
                        each
                        for each in queue
                        if each[-2] in graph and each[-1] in graph
                    ]
                    heapq.heapify(queue)
                    outdated_count = 0
                continue
            current = self._entry(left, right, graph[left][right])
            if current != entry:
                if current:
                    heapq.heappush(queue, current)
            elif not (self._is_torn(left, right) or self._is_torn(right, left)):
                merged.append((left, right))
                for changed in self._contract(left, right):
                    heapq.heappush(queue, changed)
        return merged

    def _entry(self, left: int, right: int, tally: Tally) -> Entry | None:
        """The queue's entry for two groups, if they may merge.

        Among equals, groups that hold the same slot values go first.
        """
        if tally.best_margin < 0 or tally.is_veto or tally.is_conflict:
            return None
        size = max(self._sizes[left], self._sizes[right])
        agreement = tally.agreement
        if agreement < NEEDED_AGREEMENTS[min(size, LARGE_GROUP)]:
            return None
        ours, theirs = self._slots[left], self._slots[right]
        slots_differ = ours != theirs
        if slots_differ and clash(ours, theirs):
            return None
        low, high = (left, right) if left < right else (right, left)
        return -int(100 * agreement + 0.5), -tally.best_margin, slots_differ, low, high

    def _contract(self, left: int, right: int) -> Iterator[Entry]:
        graph = self._graph
        gone, kept = sorted((left, right), key=lambda group: len(graph[group]))
        moved, neighbours = graph.pop(gone), graph[kept]
        del moved[kept], neighbours[gone]
        absorb(self._slots[kept], self._slots.pop(gone))
        self._sizes[kept] += self._sizes[gone]
        for neighbour, tally in moved.items():
            del graph[neighbour][gone]
            if neighbour in neighbours:
                neighbours[neighbour].add(tally)
            else:
                neighbours[neighbour] = graph[neighbour][kept] = tally
            if entry := self._entry(kept, neighbour, neighbours[neighbour]):
                yield entry

    def _contradict(self, left: int, right: int) -> bool:
        tally = self._graph[left].get(right)
        return (tally and tally.is_veto) or clash(self._slots[left], self._slots[right])

    def _is_torn(self, group: int, partner: int) -> bool:
        """Whether a group fits, equally well, a third that conflicts with its partner."""
        own = self._graph[group][partner]
        for rival, tally in islice(self._graph[group].items(), RIVALS_CHECKED):
            is_tied = abs(tally.best_margin - own.best_margin) <= TIED_BITS
            if not is_tied or rival == partner or self._contradict(group, rival):
                continue
            between = self._graph[partner].get(rival)
            # The parts of a large entity often disagree a little.
            are_small = max(self._sizes[partner], self._sizes[rival]) <= SMALL_GROUP
            if self._contradict(partner, rival) or (
                between
                and (between.is_conflict or (are_small and between.is_apart))
                and abs(tally.agreement - own.agreement) <= TIED_AGREEMENT
            ):
                return True
        return False
