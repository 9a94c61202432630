"""The pairs that the matcher is fitted on."""

from collections.abc import Callable, Set
from dataclasses import dataclass

import numpy as np

from onefold.matchers.learned import priors
from onefold.matchers.learned.population import Population
from onefold.primitives.arrays import (
    Floats,
    Ints,
    Mask,
    is_in_sorted,
    packed,
    unpacked,
)
from onefold.primitives.rows import PairRows


class Anchors:
    """Profiles drawn at random. All their pairs are taken, rivals and all."""

    def __init__(self, total: int) -> None:
        self.total, self.share = total, min(priors.ANCHORS / max(total, 1), 1)
        self.pair_share = 1 - (1 - self.share) ** 2
        drawn = np.random.default_rng(1).choice(
            total, min(priors.ANCHORS, total), replace=False
        )
        self.profiles: Ints = np.sort(drawn)

    def among(self, start: int, size: int) -> Mask:
        """Which of a run of profiles are anchors."""
        is_anchor = np.zeros(size, np.bool_)
        places = self.profiles - start
        is_anchor[places[(places >= 0) & (places < size)]] = True
        return is_anchor


@dataclass(frozen=True)
class Draw(PairRows):
    """Random pairs of an anchor and another profile, each standing for `counts` of all."""

    counts: Floats

    @classmethod
    def of(cls, anchors: Anchors, group_starts: Ints, group_ends: Ints) -> "Draw":
        """Profiles are in the order of their groups. Those that have no anchor may be left out."""
        draws, generator = (
            min(priors.RANDOM_PAIRS, anchors.total**2),
            np.random.default_rng(0),
        )
        left = np.sort(generator.choice(anchors.profiles, draws))
        groups = np.searchsorted(group_starts, left, "right") - 1
        sizes = (group_ends - group_starts)[groups]
        right = group_starts[groups] + generator.integers(sizes)
        return cls(left, right, sizes * anchors.total / max(2 * draws, 1))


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
        cls,
        population: Population,
        place: Callable[[Ints], Ints],
        anchors: Anchors,
        candidates: Ints,
        draw: Draw,
    ) -> "Sample":
        """The anchors' candidates come first, in their order.

        `place` finds profiles in the population, which may hold only those that are needed.
        """
        candidates = packed(*map(place, unpacked(candidates)))
        loops = population.loops
        loops = loops[is_in_sorted(unpacked(loops)[0], place(anchors.profiles))]
        left, right = unpacked(np.append(candidates, loops))
        counts = 1 / np.where(left == right, anchors.share, anchors.pair_share)
        found = cls(left, right, counts, np.ones(len(left), np.bool_))

        left, right = place(draw.left), place(draw.right)
        others = packed(left, right)
        random = cls(*unpacked(others), draw.counts, np.zeros(len(others), np.bool_))
        is_new = population.roster.may_match(left, right) & ~is_in_sorted(
            others, candidates
        )
        return cls.concatenate([found, random[is_new]])

    @property
    def resolution(self) -> float:
        """The number of pairs that one random pair stands for."""
        return float(self.counts[~self.is_candidate].max(initial=1))
