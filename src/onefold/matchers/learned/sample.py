"""The pairs that the model is fitted on."""

from dataclasses import dataclass

import numpy as np

from onefold.arrays import Floats, Ints, Mask, is_in_sorted
from onefold.matchers.learned.population import Population
from onefold.rows import PairRows

MOST_CANDIDATES = 500_000
RANDOM_PAIRS = 150_000


@dataclass(frozen=True)
class Sample(PairRows):
    """Candidates and random other pairs, each standing for `counts` of all pairs."""

    counts: Floats
    is_candidate: Mask

    @classmethod
    def draw(cls, population: Population, candidates: Ints) -> "Sample":
        others, counts = population.random_pairs(
            min(RANDOM_PAIRS, len(population) ** 2)
        )
        random = cls(
            *population.unpack(others), counts, np.zeros(len(others), np.bool_)
        )
        return cls.concatenate(
            [
                cls._of_candidates(population, candidates),
                random[~is_in_sorted(others, candidates)],
            ]
        )

    @classmethod
    def _of_candidates(cls, population: Population, candidates: Ints) -> "Sample":
        """All the pairs of some profiles, so that each pair keeps its rivals."""
        left, right = population.unpack(np.append(candidates, population.loops))
        pair_share = min(MOST_CANDIDATES / max(len(left), 1), 1)
        profile_share = 1 - np.sqrt(1 - pair_share)
        is_drawn = np.random.default_rng(1).random(len(population)) < profile_share
        counts = 1 / np.where(left == right, profile_share, pair_share)
        pairs = cls(left, right, counts, np.ones(len(left), np.bool_))
        return pairs[is_drawn[left] | is_drawn[right]]

    @property
    def resolution(self) -> float:
        """The number of pairs that one random pair stands for."""
        return float(self.counts[~self.is_candidate].max(initial=1))
