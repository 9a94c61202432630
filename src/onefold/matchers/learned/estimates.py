"""One attribute's weights, from the expected pairs of each class."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from onefold.attributes.base import Topic
from onefold.comparing.comparison import Meaning
from onefold.matchers.learned.cases import Context, case_of_equal, holders_in
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.fit import Weights
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.priors import BANDS, MOST_SHARED_PERSONAL, is_personal
from onefold.matchers.learned.weighing import band_of
from onefold.primitives.arrays import Floats, Mask, pair_count

# A prior weighs as much as this many pairs.
PRIOR_PAIRS = 20
# The prior for matches also keeps this weight against any amount of data. Without it,
# data that has no duplicates would teach that its look-alikes are matches.
PRIOR_SHARE = 0.2
# Nor can a personal attribute differ in a match this many times as often as its prior.
MOST_PERSONAL_DRIFT = 4
# Each step up in similarity has at most this share of the strangers of the one below.
TAIL_DECAY = 0.45
# Texts this rarely alike share a rare word, so nearly all such pairs are candidates.
FOUND_BY_BLOCKING = 3e-4


@dataclass(frozen=True)
class Classes:
    """The expected pairs of each class, by case.

    In the fair counts, an entity's pairs weigh less the larger it is. Otherwise one
    huge entity would define both what matches and what strangers look like.
    """

    matches: Floats
    kin: Floats
    """Matches and relatives, as far as they are two profiles."""
    fair_matches: Floats
    fair_relatives: Floats
    fair_strangers: Floats


@dataclass(frozen=True)
class Estimator:
    """`pairs` has an entry for each of the feature's cases."""

    population: Population
    prior: Weights
    feature: Feature
    pairs: Floats
    resolution: float

    def weights(self, classes: Classes, kinship_ratios: Floats) -> Weights:
        feature, has_rivals = self.feature, self.population.pool_count > 1
        if len(self.population.features) == 1 and not (
            has_rivals or feature.is_wording
        ):
            # Nothing else tells this attribute's matches from its look-alikes.
            return self.prior
        kinship, alike = self._kinship(classes, kinship_ratios)
        weights = Weights(
            self._m(classes.fair_matches, PRIOR_SHARE),
            self._u(classes),
            self._stranger_shares(classes),
            kinship,
            alike,
        )
        if has_rivals or not feature.is_wording:
            return weights
        if self.population.has_one_telling_feature:
            u = np.tile(self._tail, (len(Context), 1))
            return replace(weights, m=self._m(classes.matches, 0), u=u)
        return replace(weights, u=np.maximum(weights.u, self._tail * self._is_rare))

    def _tally(self, counts: Floats) -> Floats:
        """Counts by context and level."""
        present = counts[self.feature.cases.is_present]
        return np.asarray(present.reshape(*self.prior.m.shape, -1).sum(axis=2))

    def _m(self, counts: Floats, prior_share: float) -> Floats:
        feature, matches = self.feature, self._tally(counts)
        if feature.kind.topic is Topic.FROM_NAME:
            # A misspelt name makes another email no likelier.
            matches[:] = matches.sum(axis=0)
        prior_pairs = PRIOR_PAIRS + prior_share * matches.sum(axis=1, keepdims=True)
        matches += prior_pairs * self.prior.m
        if is_personal(self.prior):
            most = MOST_PERSONAL_DRIFT * self.prior.m[:, -1] * matches.sum(axis=1)
            matches[:, -1] = np.minimum(matches[:, -1], most)
        return np.asarray(matches / matches.sum(axis=1, keepdims=True))

    def _u(self, classes: Classes) -> Floats:
        """Each level starts with one sampled pair, as the sample may have missed it."""
        feature, strangers = self.feature, self._tally(classes.fair_strangers)
        unit = np.full(strangers.shape, self.resolution)
        unit[Context.AFTER_AGREEMENT] = 1
        if feature.is_wording:
            unit[:, self._is_rare] = 1
        u = (strangers + unit) / (
            strangers.sum(axis=1, keepdims=True) + unit / self.prior.u
        )
        # Namesakes and neighbours would otherwise pass for matches and escape the count.
        inexact = Context.AFTER_AGREEMENT, slice(1, None)
        u[inexact] = np.maximum(u[inexact], self.prior.u[inexact] / 2)
        return np.asarray(u)

    @property
    def _is_rare(self) -> Mask:
        return np.asarray(self.prior.u[Context.ALONE] <= FOUND_BY_BLOCKING)

    @cached_property
    def _tail(self) -> Floats:
        """Strangers by level, going by how fast pairs thin out as similarity rises.

        What the data has beyond this tail are the matches.
        """
        pairs = self._tally(self.pairs).sum(axis=0) + 1
        shares, prior = pairs / pairs.sum(), self.prior.u[Context.ALONE]
        is_graded = self.feature.comparison.levels_meaning(Meaning.GRADED)
        rising = np.flatnonzero(is_graded)[::-1]
        decay = TAIL_DECAY ** np.arange(len(rising))
        tail = shares.copy()
        tail[rising] = np.minimum.accumulate(shares[rising] / decay) * decay
        scaled = np.minimum(shares, prior * tail[rising[-1]] / prior[rising[-1]])
        return np.asarray(np.where(self._is_rare & ~is_graded, scaled, tail))

    @cached_property
    def _sharing_pairs(self) -> Floats:
        """The pairs of profiles that share a value, by the band of its holders."""
        sharing = self.feature.frequencies.sharing
        bands = band_of(holders_in(case_of_equal(sharing.hashes)))
        pairs = pair_count(sharing.hashes) * sharing.counts
        return np.bincount(bands, pairs, BANDS).astype(np.float64)

    def _stranger_shares(self, classes: Classes) -> Floats:
        cases, pairs = self.feature.cases, self._sharing_pairs
        is_same = cases.means(Meaning.SAME)
        kin = np.bincount(band_of(cases.holders[is_same]), classes.kin[is_same], BANDS)
        strangers = (pairs - kin).clip(min=0) + PRIOR_PAIRS * self.prior.stranger_shares
        return np.asarray(strangers / (pairs + PRIOR_PAIRS))

    def _kinship(self, classes: Classes, ratios: Floats) -> tuple[Floats, Floats]:
        relatives = ratios / ratios.sum(axis=0) * classes.fair_relatives
        kinship = relatives[:, self.feature.cases.is_present].sum(axis=1)
        kinship += PRIOR_PAIRS * self.prior.kinship
        if is_personal(self.prior):
            kinship[0] = min(kinship[0], MOST_SHARED_PERSONAL * kinship.sum())
        alike = self._tally(relatives[1]).sum(axis=0) + PRIOR_PAIRS * self.prior.alike
        return kinship / kinship.sum(), alike / alike.sum()
