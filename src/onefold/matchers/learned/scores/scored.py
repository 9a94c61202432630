"""Scored pairs of profiles, with the evidence behind each score."""

from dataclasses import dataclass

import numpy as np

from onefold.comparing.comparison import Meaning
from onefold.matchers.learned import priors
from onefold.matchers.learned.model.weighing import CONTRADICTION_BITS, Weighing
from onefold.primitives.arrays import Floats, Ints, Mask
from onefold.primitives.rows import ArrayRows

DECISIONS = ("MATCH", "REQUIRES_REVIEW", "POSSIBLE_MATCH", "NO_MATCH")


@dataclass(frozen=True)
class Scored(ArrayRows):
    unopposed_bits: Floats
    rivals_bits: Floats
    is_supported: Mask
    """Whether the evidence for a match would be strong, but for that against."""
    is_contradicted: Mask
    looks_related: Mask

    @classmethod
    def of(cls, weighing: Weighing, is_loop: Mask) -> "Scored":
        """The pairs before any rivals are counted."""
        support = weighing.prior + weighing.total(lambda scale: scale.bits.clip(min=0))
        # A surname alone relates nobody, so for people the third class decides.
        related_levels = weighing.total(
            lambda scale: (
                scale.feature.outcomes.means(Meaning.RELATED)
                & (not scale.feature.is_person_name)
                | scale.feature.outcomes.means(Meaning.SEPARATES)
                & (scale.bits == CONTRADICTION_BITS)
            )
        )
        contradictions = weighing.total(lambda scale: scale.bits == CONTRADICTION_BITS)
        return cls(
            unopposed_bits=weighing.match + weighing.relatives,
            rivals_bits=np.zeros(len(is_loop)),
            is_supported=support >= priors.STRONG_BITS,
            is_contradicted=contradictions > 0,
            looks_related=((weighing.related > 0) | (related_levels > 0)) & ~is_loop,
        )

    @property
    def bits(self) -> Floats:
        return self.unopposed_bits + self.rivals_bits

    def decisions(self, decision_bits: float) -> Ints:
        """Each pair's place in DECISIONS."""
        bits = self.bits
        is_possible = bits >= priors.POSSIBLE_BITS
        # Rivals and kinship explain a failure. Opposing attributes leave it open.
        is_unexplained = (self.unopposed_bits < decision_bits) & ~self.looks_related
        is_open = is_possible | is_unexplained | self.is_contradicted
        is_torn = self.is_supported & is_open
        return np.select([bits >= decision_bits, is_torn, is_possible], [0, 1, 2], 3)

    def is_rejected(self, decision_bits: float) -> Mask:
        return np.asarray(self.decisions(decision_bits) == DECISIONS.index("NO_MATCH"))
