"""The pairs that the matcher is fitted on."""

from collections.abc import Callable, Set
from dataclasses import dataclass

import numpy as np

from onefold.matchers.learned import priors
from onefold.matchers.learned.candidates.estimates import Anchors
from onefold.matchers.learned.comparisons.population import Population
from onefold.primitives.arrays import (
    Floats,
    Ints,
    Mask,
    encode,
    is_in_sorted,
    offsets_of,
    order_by,
    packed,
    unpacked,
)
from onefold.primitives.rows import PairRows


@dataclass(frozen=True)
class Sampling:
    """How a sample's candidates were found."""

    anchors: Ints
    unit: float
    """The number of pairs that one candidate stands for."""
    finds_by: Callable[[Set[str]], Mask]
    """Which of them a key of some attributes alone finds."""


@dataclass(frozen=True)
class Sample(PairRows):
    """Candidates and random other pairs, each standing for `counts` of all pairs."""

    counts: Floats
    is_candidate: Mask

    @classmethod
    def of(
        cls, population: Population, anchors: Anchors, candidates: Ints, loops: Ints
    ) -> "Sample":
        """The anchors' candidates come first, in their order. All pairs are packed."""
        left, right = unpacked(np.append(candidates, loops))
        counts = 1 / np.where(left == right, anchors.share, anchors.pair_share)
        found = cls(left, right, counts, np.ones(len(left), np.bool_))

        left, right, counts = _draw(population, anchors)
        others = packed(left, right)
        random = cls(*unpacked(others), counts, np.zeros(len(others), np.bool_))
        is_new = (left != right) & ~is_in_sorted(others, candidates)
        return cls.concatenate(
            [found, random[is_new & population.scope.may_match(left, right)]]
        )

    @property
    def resolution(self) -> float:
        """The number of pairs that one random pair stands for."""
        return float(self.counts[~self.is_candidate].max(initial=1))


def _draw(population: Population, anchors: Anchors) -> tuple[Ints, Ints, Floats]:
    """Random pairs of an anchor and a sampled profile of its group, and what each stands for."""
    total, generator = anchors.total, np.random.default_rng(0)
    draws = min(priors.RANDOM_PAIRS, total**2)
    sampled = min(priors.SAMPLED_PROFILES, total)
    groups = encode(population.scope.scope.groups[:sampled])
    left = np.sort(generator.integers(len(anchors), size=draws))
    sizes = np.bincount(groups)
    starts, sizes = offsets_of(sizes)[groups[left]], sizes[groups[left]]
    right = order_by(groups)[starts + generator.integers(sizes)]
    return left, right, sizes * (total / sampled) * total / (2 * draws)
