"""Scored pairs of profiles, with the evidence behind each score."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from onefold.arrays import Floats, Ints, Mask
from onefold.comparing.comparison import Meaning
from onefold.matchers.learned.weighing import CONTRADICTION_BITS, Weighing
from onefold.odds import probability
from onefold.rows import PairRows

DECISIONS = ("MATCH", "REQUIRES_REVIEW", "POSSIBLE_MATCH", "NO_MATCH")
# Odds of about 1 in 10, and of about 1,000 to 1.
POSSIBLE_BITS, STRONG_BITS = -3.3, 10


@dataclass(frozen=True)
class Scored(PairRows):
    """`cells` and `attribute_bits` have a column for each attribute."""

    cells: NDArray[np.int8]
    attribute_bits: NDArray[np.float32]
    prior_bits: Floats
    relatives_bits: Floats
    rivals_bits: Floats
    confidence: Floats
    looks_related: Mask

    @classmethod
    def of(cls, left: Ints, right: Ints, weighing: Weighing) -> "Scored":
        """The pairs before any rivals are counted."""
        # A surname alone relates nobody, so for people the third class decides.
        has_related_level = np.any(
            [
                each.means(Meaning.RELATED) & (not each.feature.is_person_name)
                for each in weighing.observed
            ],
            axis=0,
        )
        # An entity has many emails and devices, so their differing is no dissent.
        has_trait = np.any(
            [
                each.is_present & (not each.feature.kind.attribute.has_edges)
                for each in weighing.observed
            ],
            axis=0,
        )
        return cls(
            left,
            right,
            np.stack([each.cells for each in weighing.observed], 1).astype(np.int8),
            np.stack(weighing.by_attribute, 1).astype(np.float32),
            weighing.prior,
            weighing.relatives,
            rivals_bits=np.zeros(len(left)),
            confidence=probability(weighing.at_best) * has_trait,
            looks_related=((weighing.related > 0) | has_related_level)
            & (left != right),
        )

    @property
    def unopposed_bits(self) -> Floats:
        by_attributes = self.attribute_bits.sum(axis=1, dtype=np.float64)
        return np.asarray(by_attributes + self.prior_bits + self.relatives_bits)

    @property
    def bits(self) -> Floats:
        return self.unopposed_bits + self.rivals_bits

    @property
    def is_contradicted(self) -> Mask:
        return np.asarray((self.attribute_bits == CONTRADICTION_BITS).any(axis=1))

    def decisions(self, decision_bits: float) -> Ints:
        """Each pair's place in DECISIONS."""
        bits = self.bits
        support = self.attribute_bits.clip(min=0).sum(axis=1) + self.prior_bits
        is_possible = bits >= POSSIBLE_BITS
        # Rivals and kinship explain a failure. Opposing attributes leave it open.
        is_unexplained = (self.unopposed_bits < decision_bits) & ~self.looks_related
        is_open = is_possible | is_unexplained | self.is_contradicted
        is_torn = (support >= STRONG_BITS) & is_open
        return np.select([bits >= decision_bits, is_torn, is_possible], [0, 1, 2], 3)
