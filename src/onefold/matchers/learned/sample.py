"""The pairs that the matcher is fitted on."""

from dataclasses import dataclass

import numpy as np

from onefold.matchers.learned.population import Population
from onefold.primitives.arrays import (
    Floats,
    Ints,
    Mask,
    is_in_sorted,
    offsets_of,
    unpacked,
)
from onefold.primitives.rows import PairRows

ANCHORS = 12_000
RANDOM_PAIRS = 150_000


class Anchors:
    """Profiles drawn at random. All their pairs are taken, rivals and all."""

    def __init__(self, population: Population) -> None:
        self.share = min(ANCHORS / max(len(population), 1), 1)
        self.pair_share = 1 - (1 - self.share) ** 2
        lots = np.random.default_rng(1).random(len(population))
        self.is_anchor: Mask = lots <= self.share
        self.profiles = np.flatnonzero(self.is_anchor)


@dataclass(frozen=True)
class Sample(PairRows):
    """Candidates and random other pairs, each standing for `counts` of all pairs."""

    counts: Floats
    is_candidate: Mask

    @classmethod
    def draw(
        cls, population: Population, anchors: Anchors, candidates: Ints
    ) -> "Sample":
        """The anchors' candidates come first, in their order."""
        loops = population.loops
        loops = loops[anchors.is_anchor[unpacked(loops)[0]]]
        left, right = unpacked(np.append(candidates, loops))
        counts = 1 / np.where(left == right, anchors.share, anchors.pair_share)
        found = cls(left, right, counts, np.ones(len(left), np.bool_))

        others, counts = _random_pairs(population, anchors)
        random = cls(*unpacked(others), counts, np.zeros(len(others), np.bool_))
        return cls.concatenate([found, random[~is_in_sorted(others, candidates)]])

    @property
    def resolution(self) -> float:
        """The number of pairs that one random pair stands for."""
        return float(self.counts[~self.is_candidate].max(initial=1))


def _random_pairs(population: Population, anchors: Anchors) -> tuple[Ints, Floats]:
    """Packed pairs of anchors, each with the number of pairs that it stands for."""
    draws, generator = min(RANDOM_PAIRS, len(population) ** 2), np.random.default_rng(0)
    # Profiles are in the order of their groups.
    groups = population.scope.groups
    sizes = np.bincount(groups)
    left = generator.choice(anchors.profiles, draws)
    right = offsets_of(sizes)[groups[left]] + generator.integers(sizes[groups[left]])
    pairs = np.sort(population.pack(left, right))
    return pairs, sizes[groups[unpacked(pairs)[0]]] * len(population) / (2 * draws)
