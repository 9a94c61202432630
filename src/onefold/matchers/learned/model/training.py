"""Expectation maximisation over matches, look-alikes and strangers.

With the chance of each level held fixed, a round raises the weighted likelihood of the
sampled pairs, times the priors, within the limits of each class. The chances are then
counted again from the pairs that no class explains.
"""

from dataclasses import dataclass, replace

import numpy as np

from onefold.comparing.comparison import Meaning
from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.population import Population
from onefold.matchers.learned.model.chance import ChanceEstimator, Smoothing
from onefold.matchers.learned.model.classes import Classes
from onefold.matchers.learned.model.limits import Limits, are_plain_duplicates, excluded
from onefold.matchers.learned.model.parameters import (
    MATCHES,
    UNRELATED,
    Context,
    Model,
    Weights,
)
from onefold.matchers.learned.model.patterns import Patterns, cells_of, shape_of
from onefold.matchers.learned.model.prior_model import prior_model
from onefold.matchers.learned.model.roles import Roles
from onefold.matchers.learned.model.sample import Sample, Sampling
from onefold.matchers.learned.model.weighing import CONTRADICTION_BITS
from onefold.matchers.learned.scores.rivals import Rivals
from onefold.matchers.learned.values.pools import MIXED_POOL
from onefold.primitives.arrays import NONE, Floats, Ints, Mask
from onefold.primitives.odds import add_odds, bits_of, probability


@dataclass(frozen=True)
class Posterior:
    is_match: Floats
    """Each sampled pair's chance of being a match."""
    lookalike_shares: Floats
    """For each pattern and class of look-alikes, its share of the non-matches."""


class Trainer:
    def __init__(
        self, population: Population, sample: Sample, sampling: Sampling
    ) -> None:
        features = population.features
        self.population, self.sample, self._sampling = population, sample, sampling
        self.vectors = population.compare(sample.left, sample.right)
        roles = Roles(population, sampling.anchors).from_pairs(self.vectors, sample)
        self.classes = Classes(population, roles)
        self.prior = prior_model(self.classes)

        cells = cells_of(features, roles, self.vectors)
        self._estimators = [
            ChanceEstimator(
                features,
                number,
                role,
                sampling.anchors,
                self._smoothing(number, cells[number]),
                population.has_rivals,
            )
            for number, role in enumerate(roles)
        ]
        pool_pairs = population.pool_pairs(sample.left, sample.right)
        self.patterns = Patterns(
            features, cells, pool_pairs, sample.is_candidate.astype(np.int64)
        )
        examples = sample[self.patterns.examples]
        self._pool_pairs = pool_pairs[self.patterns.examples]
        self._is_plain = are_plain_duplicates(
            self.classes, self.vectors[self.patterns.examples]
        )
        most = priors.MOST_RANDOM_WEIGHT * sampling.unit
        # A random pair meets no rivals here, so it cannot teach where rivals decide.
        self.trust = np.minimum(most / examples.counts, 1) * (
            examples.is_candidate | (self._pool_pairs == MIXED_POOL)
        )
        candidates = sample[sample.is_candidate]
        self._rivals = Rivals(
            candidates.left,
            candidates.right,
            *(
                population.scope.pools[end]
                for end in (candidates.left, candidates.right)
            ),
        )

    def train(self) -> tuple[Model, Posterior]:
        model, posterior = self.prior, self._first_posterior()
        for _ in range(priors.STAGES):
            weights = self.pair_weights(posterior)
            for _ in range(priors.ROUNDS_PER_STAGE):
                model = self.maximise(model, posterior, weights)
                posterior = self.expect(model)
        least_odds = 2 * priors.LEAST_DUPLICATES / self.population.total
        counts = self.sample.counts
        model = replace(
            model,
            match_odds=model.match_odds.clip(min=least_odds),
            decision_bits=_decision_bits(
                posterior.is_match * self.sample.is_candidate * counts, counts
            ),
            is_fitted=True,
        )
        return model, posterior

    def _first_posterior(self) -> Posterior:
        """The look-alikes start with a share of the loose matches, or they could never win any."""
        posterior = self.expect(self.prior)
        if self.population.has_rivals:
            return posterior
        is_loose = np.zeros(len(self.vectors), np.bool_)
        for number, feature in enumerate(self.population.features):
            if self.classes.roles[number].is_identifying:
                own = feature.outcomes
                is_loose |= (own.is_compared & ~own.is_banded)[self.vectors[:, number]]
        kept = np.where(is_loose, priors.FIRST_LOOSE_SHARE, 1)
        return replace(posterior, is_match=posterior.is_match * kept)

    def expect(self, model: Model) -> Posterior:
        def against_lookalikes(bits: Floats) -> tuple[Floats, Floats]:
            match = bits[:, MATCHES].copy()
            # The strangers, whom all odds are set against, take the matches' column.
            bits[:, MATCHES] = 0
            others, shares = add_odds(bits + np.log2([1, *model.lookalike_odds]))
            return match - others, shares[:, 1:]

        tables = (sum(self._ratios(*each)) for each in enumerate(model.weights))
        batches = self.patterns.map_totals(against_lookalikes, [*map(np.log2, tables)])
        match, lookalike_shares = map(np.concatenate, zip(*batches, strict=True))
        match += np.log2(model.match_odds)[self._pool_pairs]
        if self.population.pool_count == 1:
            is_match = probability(match)[self.patterns.numbers]
        else:
            match, is_candidate = match[self.patterns.numbers], self.sample.is_candidate
            match[is_candidate] += self._rivals.bits(
                match[is_candidate], priors.RIVAL_ROUNDS_IN_FIT
            )
            is_match = probability(match)
        return Posterior(is_match, lookalike_shares)

    def pair_weights(self, posterior: Posterior) -> Floats:
        """The pairs that each stands for, less for the anchors that have many matches."""
        sample, size = self.sample, len(self.population)
        is_anchor = np.bincount(self._sampling.anchors, minlength=size)
        trusted = (
            sample.counts * self.trust[self.patterns.numbers] / self._sampling.unit
        )
        ends = np.array([sample.left, sample.right])
        matches = np.bincount(
            ends.ravel(), np.tile(posterior.is_match * trusted, 2), size
        )
        weights = (
            is_anchor * priors.LARGE_ENTITY / matches.clip(min=priors.LARGE_ENTITY)
        )
        return np.asarray(
            sample.counts * weights[ends].sum(axis=0) / is_anchor[ends].sum(axis=0)
        )

    def maximise(self, model: Model, posterior: Posterior, weights: Floats) -> Model:
        pairs, matches = map(
            self.patterns.add_up, (weights, weights * posterior.is_match)
        )
        others = pairs - matches

        def count(rows: slice) -> Floats:
            lookalikes = posterior.lookalike_shares[rows] * others[rows, np.newaxis]
            by_class = np.column_stack([matches[rows], lookalikes])
            teaching = by_class * self.trust[rows, np.newaxis]
            return np.column_stack([pairs[rows], by_class, teaching])

        by_cell, teaching = self.patterns.by_cell(count), matches * self.trust
        scale = pairs.sum() / self.sample.counts.sum()
        limits = Limits.given(self.classes, teaching[self._is_plain].sum())
        imagined = 1 / priors.MATCH_ODDS
        lookalikes = np.einsum("p,pc", others * self.trust, posterior.lookalike_shares)
        lookalikes += self.prior.lookalike_odds * imagined
        return replace(
            model,
            match_odds=self._match_odds(teaching, pairs),
            lookalike_odds=lookalikes / (pairs.sum() + imagined),
            weights=[
                self._weights(model, number, each, scale, limits)
                for number, each in enumerate(by_cell)
            ],
        )

    def _ratios(self, number: int, weights: Weights) -> tuple[Floats, Floats]:
        linked, unrelated = weights.ratios(weights.chance.by_band)
        feature = self.population.features[number]
        if self.classes.is_lasting(number) and not self.population.has_rivals:
            is_descent = feature.comparison.levels_meaning(Meaning.DESCENT)
            linked[MATCHES][:, is_descent] *= priors.UNRELATED_DISCOUNT
            unrelated[MATCHES] *= priors.UNRELATED_DISCOUNT
        is_excluded = excluded(feature, weights)[..., np.newaxis]
        possible = np.where(is_excluded, 2**CONTRADICTION_BITS, 1)
        return linked * possible, unrelated * possible

    def _weights(
        self,
        model: Model,
        number: int,
        by_cell: Floats,
        scale: float,
        limits: Limits,
    ) -> Weights:
        weights = model.weights[number]
        linked, unrelated = self._ratios(number, weights)
        is_linked = linked / (linked + unrelated)
        pairs, (by_class, teaching) = by_cell[0], np.split(by_cell[1:], 2)

        counts = (teaching * is_linked).sum(axis=3)
        counts[..., UNRELATED] = (teaching * (1 - is_linked)).sum(axis=(2, 3))
        counts += priors.PRIOR_PAIRS * self.prior.weights[number].shares
        most = limits.by_class(number, model.lookalike_odds)
        shares = shares_within(counts, most[:, np.newaxis])

        by_chance = (pairs - (by_class * is_linked).sum(axis=0)).clip(min=0)
        chance = self._estimators[number].estimate(by_chance, shares[MATCHES], scale)
        return replace(weights, shares=shares, chance=chance)

    def _match_odds(self, *by_pattern: Floats) -> Floats:
        """Matches over the pairs that could still match.

        A record that has its match in a duplicate-free pool can have no other there.
        """
        pools = self.population.pool_count
        matches, pairs = (
            np.bincount(self._pool_pairs, counts, pools**2).reshape(pools, pools)
            for counts in by_pattern
        )
        sizes = self.population.pool_sizes.clip(min=1)
        taken = np.outer(1 / sizes, np.arange(pools) != MIXED_POOL)
        free = (1 - matches * [taken, taken.T]).clip(min=priors.LEAST_UNMATCHED_SHARE)
        return np.ravel(
            (matches + 1) / (pairs * free.prod(axis=0) + 1 / priors.MATCH_ODDS)
        )

    def _smoothing(self, number: int, cells: Ints) -> Smoothing:
        features, sampling = self.population.features, self._sampling
        shape, cells = shape_of(features[number]), cells[self.sample.is_candidate]
        own = {features[number].name}
        parents = {features[each].name for each in self.classes.roles[number].parents}

        def count(is_chosen: Mask) -> Floats:
            counts = np.bincount(cells[is_chosen] - NONE, minlength=np.prod(shape) + 1)
            return counts[1:].reshape(shape).astype(np.float64)

        covered = count(sampling.finds_by(own))
        if parents:
            covered[Context.AFTER_AGREEMENT] = count(sampling.finds_by(own | parents))[
                Context.AFTER_AGREEMENT
            ]
        return Smoothing.of(
            count(cells != NONE), covered, sampling.unit, self.sample.resolution
        )


def shares_within(counts: Floats, limits: Floats) -> Floats:
    """The likeliest shares for some counts, along the last axis, of which none is over its limit."""
    is_free = np.ones(counts.shape, np.bool_)
    while True:
        room = 1 - (limits * ~is_free).sum(axis=-1, keepdims=True)
        free = counts * room / (counts * is_free).sum(axis=-1, keepdims=True)
        is_over = is_free & (free > limits)
        if not is_over.any():
            return np.where(is_free, free, limits)
        is_free &= ~is_over


def _decision_bits(matches: Floats, pairs: Floats) -> float:
    """The cut with the best expected F1, which is a probability of half that F1."""
    likely = np.flatnonzero(matches > priors.LEAST_DECISION_PROBABILITY * pairs)
    order = likely[np.argsort(-matches[likely] / pairs[likely], kind="stable")]
    half_f1 = np.cumsum(matches[order]) / (np.cumsum(pairs[order]) + matches.sum())
    return bits_of(half_f1.max(initial=priors.LEAST_DECISION_PROBABILITY))
