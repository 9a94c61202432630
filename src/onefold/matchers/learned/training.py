"""Expectation maximisation over three classes: matches, relatives and strangers."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csc_array

from onefold.attributes.address import Address
from onefold.attributes.base import PLACES
from onefold.matchers.learned.cases import CaseRows
from onefold.matchers.learned.estimates import Classes, Estimator
from onefold.matchers.learned.fit import Model
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.priors import MATCH_ODDS, is_personal, prior_model
from onefold.matchers.learned.rivals import Rivals
from onefold.matchers.learned.roster import MIXED_POOL
from onefold.matchers.learned.sample import Sample
from onefold.matchers.learned.weighing import Scale, Weighing
from onefold.primitives.arrays import (
    Floats,
    Mask,
    compacted,
    first_of_each,
    offsets_of,
    rank_rows,
)
from onefold.primitives.odds import bits_of, probability

ROUNDS = 20
# A candidate counts for all the pairs that it stands for up to this many, and beyond for
# no less than this share. In full, they would draw the matches of large data to namesakes.
FULLY_TRUSTED_COUNT, LEAST_TRUSTED_SHARE = 20, 0.1
# A random pair counts as this many candidates at most, or a few could draw the matches
# to any class of look-alikes.
MOST_RANDOM_WEIGHT = 3
# However many records of a duplicate-free source have matched, some may have no match.
LEAST_UNMATCHED_SHARE = 0.02
# Beyond this many for each profile, the class would describe strangers, not relatives.
MOST_RELATIVES = 20
LEAST_DECISION_PROBABILITY = 0.4


def train(population: Population, sample: Sample) -> tuple[Model, Floats, Floats]:
    """The model, and the matches and relatives that each sampled pair stands for."""
    model = prior_model(population)
    trainer = Trainer(population, sample, model)
    for _ in range(ROUNDS):
        model, matches, relatives = trainer.improve(model)
    decision_bits = _decision_bits(matches, sample.counts)
    model = replace(model, decision_bits=decision_bits, is_fitted=True)
    in_full = sample.counts / trainer.trusted
    return model, matches * in_full, relatives * in_full


def _most_trusted(candidates: Sample) -> float:
    count = float(candidates.counts[candidates.left != candidates.right].max(initial=1))
    in_large_data = max(FULLY_TRUSTED_COUNT, LEAST_TRUSTED_SHARE * count)
    return min(MOST_RANDOM_WEIGHT * count, in_large_data)


def _decision_bits(matches: Floats, pairs: Floats) -> float:
    """The cut with the best expected F1, which is a probability of half that F1."""
    likely = np.flatnonzero(matches > LEAST_DECISION_PROBABILITY * pairs)
    order = likely[np.argsort(-matches[likely] / pairs[likely], kind="stable")]
    half_f1 = np.cumsum(matches[order]) / (np.cumsum(pairs[order]) + matches.sum())
    return bits_of(half_f1.max(initial=LEAST_DECISION_PROBABILITY))


def _could_be_one(population: Population, prior: Model, cases: CaseRows) -> Mask:
    """False where every telling attribute that both have differs.

    Such pairs must not shape the matches, which would otherwise become households,
    the firms in one building, or towns.
    """
    agrees, is_compared = np.zeros((2, len(cases)), np.bool_)
    for number in _telling_attributes(population, prior):
        own = population.features[number].cases
        agrees |= own.agrees[cases[:, number]]
        is_compared |= own.is_present[cases[:, number]]
    return np.asarray(agrees | ~is_compared)


def _telling_attributes(population: Population, prior: Model) -> list[int]:
    """Those that tell relatives apart, or failing that, neighbours."""
    if prior.related_odds:
        return [n for n, weights in enumerate(prior.weights) if is_personal(weights)]
    kinds = [feature.kind for feature in population.features]
    is_area = [kind.topic in PLACES and not isinstance(kind, Address) for kind in kinds]
    if population.pool_count > 1 or not any(is_area):
        return []
    return [number for number, flag in enumerate(is_area) if not flag]


class Trainer:
    """Weighs each distinct pattern of cases once, however many pairs have it."""

    def __init__(self, population: Population, sample: Sample, prior: Model) -> None:
        self._population, self._sample = population, sample
        features = population.features
        cases = population.comparer.compare_all(sample.left, sample.right)
        self._pool_pairs = population.pool_pairs(sample.left, sample.right)
        is_loop = sample.left == sample.right
        columns = (column.astype(np.int64) for column in cases.T)
        self._patterns = rank_rows(self._pool_pairs, is_loop.astype(np.int64), *columns)
        self._examples = first_of_each(self._patterns)
        self._cases, self._is_loop = cases[self._examples], is_loop[self._examples]

        candidates = sample[sample.is_candidate]
        self._rivals = Rivals(population, candidates.left, candidates.right)
        # A random pair has no rivals here, so it cannot match where rivals decide.
        self._can_match = sample.is_candidate | (self._pool_pairs == MIXED_POOL)
        self._can_teach = _could_be_one(population, prior, self._cases)
        self.trusted = sample.counts.clip(max=_most_trusted(candidates))
        _, self._ends = compacted(np.append(sample.left, sample.right), len(population))

        sizes = np.array([len(feature.cases) for feature in features])
        self._starts = offsets_of(sizes)
        rows = (self._cases % sizes + self._starts[:-1]).ravel()
        self._incidence = csc_array(
            (np.ones(len(rows)), rows, np.arange(len(rows) + 1, step=len(features))),
            (self._starts[-1], len(self._cases)),
        )
        pairs = self._by_case(self._by_pattern(sample.counts))
        self._estimators = [
            Estimator(population, weights, feature, counts, sample.resolution)
            for weights, feature, (counts,) in zip(
                prior.weights, features, pairs, strict=True
            )
        ]

    def improve(self, model: Model) -> tuple[Model, Floats, Floats]:
        scales = list(map(Scale, model.weights, self._population.features))
        weighing = Weighing(
            model, scales, self._cases, self._pool_pairs[self._examples]
        )
        is_match, is_related = self._expect(weighing)
        matches, relatives = is_match * self.trusted, is_related * self.trusted
        strangers = (1 - is_match - is_related) * self._sample.counts
        by_feature = self._classes(matches, relatives, strangers)

        related_odds = (relatives.sum() + 1) / (
            self._sample.counts.sum() + 1 / MATCH_ODDS
        )
        most_related = MOST_RELATIVES / self._population.total
        improved = replace(
            model,
            match_odds=self._match_odds(matches),
            related_odds=float(min(related_odds, most_related))
            if model.related_odds
            else 0,
            weights=[
                estimator.weights(classes, scale.kinship_ratios)
                for estimator, classes, scale in zip(
                    self._estimators, by_feature, scales, strict=True
                )
            ],
        )
        return improved, matches, relatives

    def _by_pattern(self, counts: Floats) -> Floats:
        return np.bincount(self._patterns, counts).astype(np.float64)

    def _by_case(self, *by_pattern: Floats) -> list[Floats]:
        """For each feature, a row of sums by case for each of the counts."""
        sums = self._incidence @ np.stack(by_pattern, axis=1)
        return np.split(sums.T, self._starts[1:-1], axis=1)

    def _expect(self, weighing: Weighing) -> tuple[Floats, Floats]:
        """Each pair's chances of being a match, and of being two relatives."""
        bits = weighing.match + weighing.relatives
        if self._population.pool_count == 1:
            is_match = probability(bits)[self._patterns]
        else:
            bits, is_candidate = bits[self._patterns], self._sample.is_candidate
            bits[is_candidate] += self._rivals.bits(bits[is_candidate], rounds=3)
            is_match = probability(bits) * self._can_match
        is_related = probability(weighing.related)[self._patterns]
        return is_match, (self._can_match - is_match) * is_related

    def _classes(
        self, matches: Floats, relatives: Floats, strangers: Floats
    ) -> list[Classes]:
        entity_sizes = 1 + np.bincount(self._ends, np.tile(matches, 2))
        left, right = np.split((1 / np.sqrt(entity_sizes))[self._ends], 2)
        fairness = left * right
        by_case = self._by_case(
            self._by_pattern(matches),
            self._by_pattern(matches + relatives) * ~self._is_loop,
            self._by_pattern(matches * fairness) * self._can_teach,
            self._by_pattern(relatives * fairness),
            self._by_pattern(strangers * fairness**2),
        )
        return [Classes(*counts) for counts in by_case]

    def _match_odds(self, matches_by_pair: Floats) -> Floats:
        """Matches over the pairs that could still match.

        A record that has its match in a duplicate-free pool can have no other there.
        """
        pools = self._population.pool_count
        matches, pairs = (
            np.bincount(self._pool_pairs, counts, pools**2).reshape(pools, pools)
            for counts in (matches_by_pair, self._sample.counts)
        )
        sizes = self._population.pool_sizes.clip(min=1)
        taken = np.outer(1 / sizes, np.arange(pools) != MIXED_POOL)
        free = (1 - matches * [taken, taken.T]).clip(min=LEAST_UNMATCHED_SHARE)
        return np.ravel((matches + 1) / (pairs * free.prod(axis=0) + 1 / MATCH_ODDS))
