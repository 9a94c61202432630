"""Merging the groups of a contested component, best-supported pair first."""

import heapq
import math
from dataclasses import dataclass, replace
from itertools import islice

import networkx as nx
import numpy as np

from onefold.arrays import NONE, Ints, Pairs, distinct, encode_rows, first_of_each
from onefold.resolvers.claims import Claims, clash
from onefold.resolvers.votes import BINDING_MARGIN, Votes

# The agreement that a merge needs. It eases with a group's size, because a large
# entity has variants of variants, many of which are far apart.
SMALL_GROUP, LARGE_GROUP = 4, 12
LEAST_AGREEMENT, EASING = 0.5, 0.17
# Groups that agree less than this are in conflict.
CONFLICT_AGREEMENT = 0.1
# Two merges are equally good when they are this close.
TIED_AGREEMENT, TIED_BITS = 0.05, 0.25
# Checking only so many keeps a hub with very many edges near-linear.
RIVALS_CHECKED = 64

Entry = tuple[tuple[float, float, bool], int, int]


@dataclass(slots=True)
class Tally:
    """The votes between two groups. Binding ones count only in `best_margin`."""

    support: float
    weight: float
    best_margin: float
    is_veto: bool

    @property
    def agreement(self) -> float:
        return 1 if self.best_margin >= BINDING_MARGIN else self.support / self.weight

    @property
    def is_conflict(self) -> bool:
        """Whether the evidence is strongly against, and from at least one clear pair."""
        return self.weight > 0.5 and self.support < CONFLICT_AGREEMENT * self.weight

    def add(self, other: "Tally") -> None:
        self.support += other.support
        self.weight += other.weight
        self.best_margin = max(self.best_margin, other.best_margin)
        self.is_veto |= other.is_veto


class Contest:
    """A graph of groups, whose best edge is contracted until no good one is left.

    The group with fewer edges moves into the other, so the work is near-linear.
    """

    def __init__(self, groups: Ints, votes: Votes, claims: Claims) -> None:
        self._slots = replace(claims, records=groups[claims.records]).by_record()
        # Copies of one record are no variants, so a star counts once.
        compared = votes[votes.star == NONE]
        voters = distinct(np.append(compared.left, compared.right))
        self._sizes = np.bincount(groups[voters], minlength=len(groups)).tolist()
        self._graph: nx.Graph[int] = nx.Graph()
        self._graph.add_weighted_edges_from(_tallies(groups, votes), weight="tally")

    def merges(self) -> Pairs:
        merged = []
        queue = [entry for edge in self._graph.edges for entry in self._entries(*edge)]
        heapq.heapify(queue)
        while queue:
            entry = heapq.heappop(queue)
            _, left, right = entry
            if not self._graph.has_edge(left, right):
                continue
            current = self._entries(left, right)
            if current != [entry]:
                changed = current
            elif self._is_torn(left, right) or self._is_torn(right, left):
                changed = []
            else:
                merged.append((left, right))
                changed = self._contract(left, right)
            for entry in changed:
                heapq.heappush(queue, entry)
        left_ends, right_ends = np.array(merged, np.int64).reshape(-1, 2).T
        return left_ends, right_ends

    def _tally(self, left: int, right: int) -> Tally:
        tally: Tally = self._graph.get_edge_data(left, right)["tally"]
        return tally

    def _needed_agreement(self, left: int, right: int) -> float:
        size = min(max(self._sizes[left], self._sizes[right], SMALL_GROUP), LARGE_GROUP)
        growth = math.log(size / SMALL_GROUP, LARGE_GROUP / SMALL_GROUP)
        return LEAST_AGREEMENT - growth * EASING

    def _entries(self, left: int, right: int) -> list[Entry]:
        """The queue's entry for two groups, if they may merge.

        Among equals, groups that claim the same go first.
        """
        tally = self._tally(left, right)
        if (
            tally.best_margin < 0
            or tally.is_conflict
            or tally.agreement < self._needed_agreement(left, right)
            or self._contradict(left, right)
        ):
            return []
        claims_differ = self._slots[left] != self._slots[right]
        rank = -round(tally.agreement, 2), -tally.best_margin, claims_differ
        return [(rank, min(left, right), max(left, right))]

    def _contract(self, left: int, right: int) -> list[Entry]:
        graph = self._graph
        graph.remove_edge(left, right)
        gone, kept = sorted((left, right), key=lambda group: len(graph[group]))
        moved = {neighbour: self._tally(gone, neighbour) for neighbour in graph[gone]}
        graph.remove_node(gone)
        self._slots[kept].update(self._slots.pop(gone))
        self._sizes[kept] += self._sizes[gone]
        for neighbour, tally in moved.items():
            if graph.has_edge(kept, neighbour):
                self._tally(kept, neighbour).add(tally)
            else:
                graph.add_edge(kept, neighbour, tally=tally)
        return [
            entry for neighbour in moved for entry in self._entries(kept, neighbour)
        ]

    def _contradict(self, left: int, right: int) -> bool:
        is_vetoed = (
            self._graph.has_edge(left, right) and self._tally(left, right).is_veto
        )
        return is_vetoed or clash(self._slots[left], self._slots[right])

    def _is_torn(self, group: int, partner: int) -> bool:
        """Whether a group fits, equally well, a third that conflicts with its partner."""
        own = self._tally(group, partner)
        for rival in islice(self._graph[group], RIVALS_CHECKED):
            tally = self._tally(group, rival)
            is_tied = (
                rival != partner
                and abs(tally.best_margin - own.best_margin) <= TIED_BITS
            )
            if not is_tied or self._contradict(group, rival):
                continue
            if self._contradict(partner, rival) or (
                abs(tally.agreement - own.agreement) <= TIED_AGREEMENT
                and self._graph.has_edge(partner, rival)
                and self._tally(partner, rival).is_conflict
            ):
                return True
        return False


def _tallies(groups: Ints, votes: Votes) -> list[tuple[int, int, Tally]]:
    votes = votes[groups[votes.left] != groups[votes.right]]
    low, high = np.sort([groups[votes.left], groups[votes.right]], axis=0)
    edges = encode_rows(low, high)
    firsts = first_of_each(edges)
    best_margins = np.full(len(firsts), -np.inf)
    np.maximum.at(best_margins, edges, votes.margin)
    support = votes.support * (votes.margin < BINDING_MARGIN)
    tallies = map(
        Tally,
        np.bincount(edges, support).tolist(),
        np.bincount(edges, support + votes.opposition).tolist(),
        best_margins.tolist(),
        (np.bincount(edges, votes.is_veto) > 0).tolist(),
    )
    return list(zip(low[firsts].tolist(), high[firsts].tolist(), tallies, strict=True))
