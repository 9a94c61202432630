"""Expectation maximisation over three classes: matches, relatives and strangers."""

from dataclasses import replace

import numpy as np

from onefold.arrays import Floats, Ints, Mask, encode_rows, first_of_each
from onefold.matchers.learned.estimates import Classes, Estimator
from onefold.matchers.learned.fit import Model
from onefold.matchers.learned.observations import Observed
from onefold.matchers.learned.population import MIXED_POOL, Population
from onefold.matchers.learned.priors import MATCH_ODDS, prior_model
from onefold.matchers.learned.rivals import Rivals
from onefold.matchers.learned.sample import Sample
from onefold.matchers.learned.weighing import Weighing
from onefold.odds import bits_of, probability

LEAST_PROFILES = 100
ROUNDS = 20
# One random pair stands for so many that a match among them would swamp the rest.
MOST_TRUSTED_COUNT = 100
# However many records of a duplicate-free source have matched, some may have no match.
LEAST_UNMATCHED_SHARE = 0.02
# Beyond this many for each profile, the class would describe strangers, not relatives.
MOST_RELATIVES = 20
LEAST_DECISION_PROBABILITY = 0.4


def train(population: Population, candidates: Ints) -> Model:
    model = prior_model(population)
    if len(population) < LEAST_PROFILES:
        return model
    trainer = Trainer(population, Sample.draw(population, candidates), model)
    for _ in range(ROUNDS):
        model = trainer.improve(model)
    return replace(model, is_fitted=True)


def _could_be_one_person(observed: list[Observed]) -> Mask:
    """False where every personal attribute that both have differs.

    Such pairs must not shape the matches, which would otherwise become households.
    """
    personal = [each for each in observed if each.feature.is_personal]
    differs = np.any([each.is_present & ~each.agrees for each in personal], axis=0)
    return np.asarray(np.any([each.agrees for each in personal], axis=0) | ~differs)


class Trainer:
    """Weighs each distinct pattern of levels once, however many pairs have it."""

    def __init__(self, population: Population, sample: Sample, prior: Model) -> None:
        self._population, self._sample = population, sample
        observed = population.comparer.observe(sample.left, sample.right)
        pool_pairs = population.pool_pairs(sample.left, sample.right)
        is_loop = sample.left == sample.right
        self._patterns = encode_rows(
            pool_pairs, is_loop.astype(np.int64), *(each.pattern for each in observed)
        )
        examples = first_of_each(self._patterns)
        self._observed = [each.take(examples) for each in observed]
        self._pool_pairs = pool_pairs[examples]
        self._pairs = self._by_pattern(sample.counts)
        candidates = sample[sample.is_candidate]
        self._rivals = Rivals(population, candidates.left, candidates.right)
        # A random pair has no rivals here, so it cannot match where rivals decide.
        self._can_match = sample.is_candidate | (pool_pairs == MIXED_POOL)
        self._can_teach = _could_be_one_person(self._observed) | (
            not prior.related_odds
        )
        self._estimators = [
            Estimator(
                population,
                weights,
                each,
                self._pairs,
                is_loop[examples],
                sample.resolution,
            )
            for weights, each in zip(prior.weights, self._observed, strict=True)
        ]

    def improve(self, model: Model) -> Model:
        weighing = Weighing(model, self._observed, self._pool_pairs)
        classes = self._expect(weighing)
        related_odds = (classes.relatives.sum() + 1) / (
            self._pairs.sum() + 1 / MATCH_ODDS
        )
        most_related = MOST_RELATIVES / len(self._population)
        return replace(
            model,
            match_odds=self._match_odds(classes.matches),
            related_odds=float(min(related_odds, most_related))
            if model.related_odds
            else 0,
            weights=[
                estimator.weights(classes, ratios)
                for estimator, ratios in zip(
                    self._estimators, weighing.kinship_ratios, strict=True
                )
            ],
            decision_bits=self._decision_bits(classes.matches),
        )

    def _by_pattern(self, counts: Floats) -> Floats:
        return np.bincount(self._patterns, counts).astype(np.float64)

    def _expect(self, weighing: Weighing) -> Classes:
        sample, size = self._sample, len(self._population)
        bits = (weighing.match + weighing.relatives)[self._patterns]
        bits[sample.is_candidate] += self._rivals.bits(
            bits[sample.is_candidate], rounds=3
        )
        is_match = probability(bits) * self._can_match
        is_related = (self._can_match - is_match) * probability(weighing.related)[
            self._patterns
        ]
        trusted = np.minimum(sample.counts, MOST_TRUSTED_COUNT)
        matches, relatives = is_match * trusted, is_related * trusted
        strangers = (1 - is_match - is_related) * sample.counts

        ends = np.append(sample.left, sample.right)
        entity_sizes = 1 + np.bincount(ends, np.tile(matches, 2), size)
        pair_sizes = entity_sizes[sample.left] * entity_sizes[sample.right]
        return Classes(
            matches=self._by_pattern(matches),
            relatives=self._by_pattern(relatives),
            fair_matches=self._by_pattern(matches / np.sqrt(pair_sizes))
            * self._can_teach,
            fair_relatives=self._by_pattern(relatives / np.sqrt(pair_sizes)),
            fair_strangers=self._by_pattern(strangers / pair_sizes),
        )

    def _match_odds(self, matches_by_pattern: Floats) -> Floats:
        """Matches over the pairs that could still match.

        A record that has its match in a duplicate-free pool can have no other there.
        """
        pools = self._population.pool_count
        matches, pairs = (
            np.bincount(self._pool_pairs, counts, pools**2).reshape(pools, pools)
            for counts in (matches_by_pattern, self._pairs)
        )
        sizes = np.bincount(self._population.pools, minlength=pools).clip(min=1)
        taken = np.outer(1 / sizes, np.arange(pools) != MIXED_POOL)
        free = (1 - matches * [taken, taken.T]).clip(min=LEAST_UNMATCHED_SHARE)
        return np.ravel((matches + 1) / (pairs * free.prod(axis=0) + 1 / MATCH_ODDS))

    def _decision_bits(self, matches: Floats) -> float:
        """The cut with the best expected F1, which is a probability of half that F1."""
        order = np.argsort(-matches / self._pairs, kind="stable")
        found, taken = np.cumsum(matches[order]), np.cumsum(self._pairs[order])
        half_f1 = found / (taken + matches.sum())
        return bits_of(half_f1.max(initial=LEAST_DECISION_PROBABILITY))
