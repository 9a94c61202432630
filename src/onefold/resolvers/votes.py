"""Links as a resolver weighs them: for a merge, or against it."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from onefold.matchers.links import TOLERANCE, Links
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.odds import bits_of, probability

# A link with this margin or more yields only to a contradiction.
BINDING_MARGIN = 10_000.0
# That of a rule's score of 1. Only an identifier's precedence adds to it.
CERTAIN_MARGIN = BINDING_MARGIN + 100
LEAST_DISSENT = 0.1


@dataclass(frozen=True)
class Votes(Links):
    """`margin` is the bits by which a pair passes its least score or falls short of it.

    `confidence` is near 0 for a pair that has too little in common to match at all,
    and whose failure therefore says nothing. A veto is a contradiction.
    """

    margin: Floats
    confidence: Floats
    is_veto: Mask

    @classmethod
    def binding(cls, clusters: Ints, rank: int) -> "Votes":
        """A star for each cluster, stronger than any match, and more so at rank 0."""
        members = np.flatnonzero(clusters != np.arange(len(clusters)))
        firsts, ones = clusters[members], np.ones(len(members))
        margin = ones * (2 * BINDING_MARGIN - rank)
        return cls(firsts, members, ones, firsts, margin, ones, is_veto=ones == 0)

    def across(self, must_linked: Ints) -> "Votes":
        """The votes between different must-linked groups, each known by its first record."""
        votes = replace(
            self, left=must_linked[self.left], right=must_linked[self.right]
        )
        return votes[votes.left != votes.right]

    @property
    def is_match(self) -> Mask:
        return np.asarray(self.margin >= 0)

    @property
    def support(self) -> Floats:
        return probability(self.margin)

    @property
    def opposition(self) -> Floats:
        return np.asarray((1 - self.support) * self.confidence)

    @property
    def is_dissent(self) -> Mask:
        return np.asarray(
            self.is_veto | (~self.is_match & (self.opposition > LEAST_DISSENT))
        )


@dataclass(frozen=True)
class MatcherScores:
    """One matcher's pairs, before a resolver has applied its least score.

    `rows` are the places of the links among the `pairs` that they were read from.
    """

    links: Votes
    is_learned: bool
    pairs: pa.Table
    rows: Ints

    def votes(self, least: float | None) -> Votes:
        if least is None:
            return self.links
        if self.is_learned:
            bits = self.pairs["weight_bits"].to_numpy()[self.rows]
            return replace(self.links, margin=bits - bits_of(min(least, 1 - TOLERANCE)))
        return self.links[self.is_match(least)]

    def is_match(self, least: float | None) -> Mask:
        if least is None or self.is_learned:
            return self.votes(least).is_match
        return np.asarray(self.links.score >= least - TOLERANCE)


def margin_of_rule(scores: Floats, precedences: Floats) -> Floats:
    """A match by the user's own rule binds, and a higher score ranks first."""
    return BINDING_MARGIN + (CERTAIN_MARGIN - BINDING_MARGIN) * scores + precedences
