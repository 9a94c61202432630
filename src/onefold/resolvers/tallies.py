"""The votes between each two groups of records, added up."""

from dataclasses import dataclass

import numpy as np

from onefold.primitives.arrays import Floats, Ints, Mask, first_of_each, rank_rows
from onefold.primitives.rows import PairRows
from onefold.resolvers.votes import BINDING_MARGIN, Votes

# Groups that agree less than this are in conflict.
CONFLICT_AGREEMENT = 0.1
# Groups with no match between them are plainly two if so many pairs agree less than this.
APART_PAIRS, APART_AGREEMENT = 2, 1 / 3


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

    @property
    def is_apart(self) -> bool:
        is_doubted = self.support < APART_AGREEMENT * self.weight
        return self.best_margin < 0 and self.weight > APART_PAIRS and is_doubted

    def add(self, other: "Tally") -> None:
        self.support += other.support
        self.weight += other.weight
        self.is_veto |= other.is_veto
        if other.best_margin > self.best_margin:
            self.best_margin = other.best_margin


Graph = dict[int, dict[int, Tally]]


@dataclass(frozen=True)
class Tallies(PairRows):
    support: Floats
    weight: Floats
    best_margin: Floats
    is_veto: Mask

    @classmethod
    def between(cls, groups: Ints, votes: Votes) -> "Tallies":
        votes = votes[groups[votes.left] != groups[votes.right]]
        ours, theirs = groups[votes.left], groups[votes.right]
        low, high = np.minimum(ours, theirs), np.maximum(ours, theirs)
        edges = rank_rows(low, high)
        firsts = first_of_each(edges)
        best_margins = np.full(len(firsts), -np.inf)
        np.maximum.at(best_margins, edges, votes.margin)
        support = votes.support * (votes.margin < BINDING_MARGIN)
        return cls(
            low[firsts],
            high[firsts],
            np.bincount(edges, support).astype(np.float64),
            np.bincount(edges, support + votes.opposition).astype(np.float64),
            best_margins,
            np.bincount(edges, votes.is_veto) > 0,
        )

    def as_graph(self) -> Graph:
        """Each group's neighbours. Both ends of an edge hold the one tally."""
        columns = self.support, self.weight, self.best_margin, self.is_veto
        tallies = map(Tally, *(column.tolist() for column in columns))
        left, right = self.left.tolist(), self.right.tolist()
        graph: Graph = {group: {} for group in {*left, *right}}
        for ours, theirs, tally in zip(left, right, tallies, strict=True):
            graph[ours][theirs] = graph[theirs][ours] = tally
        return graph
