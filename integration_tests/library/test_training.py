"""The fit against known parameters, its own objective, and judgements."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy.optimize import minimize

from onefold.matchers.learned import priors
from onefold.matchers.learned.model import fitting
from onefold.matchers.learned.model.parameters import MATCHES, UNRELATED, Context
from onefold.matchers.learned.model.patterns import cells_of
from onefold.matchers.learned.model.training import Trainer, shares_within
from onefold.matchers.learned.model.weighing import ruled_out
from testbed import generated
from testbed.generated import Values, as_labelled, generate
from testbed.library import resolve_in_process
from testbed.scoring import Accuracy

TYPES = {
    "born": "birth_date",
    "club": "category",
    "family": "family_name",
    "given": "given_name",
    "phone": "phone",
}


def person(values):
    return {
        "born": str(values.day(1940, 2005)),
        "club": str(values.randrange(20)),
        "family": values.word() + "sen",
        "given": values.word() + "ik",
        "phone": f"+1 415 {values.randint(2_000_000, 9_999_999)}",
    }


def test_known_parameters_are_recovered():
    values, size, match_count, typo_rate = Values(0), 3000, 1000, 0.2
    changed = {"born": 0.05, "club": 0.3, "family": 0.1, "given": 0.02, "phone": 0.4}
    rows = [person(values) | {"true_entity": number} for number in range(size)]
    for row in rows[:match_count]:
        again, other = dict(row), person(values)
        if values.random() < typo_rate:
            again["family"] = values.mistyped(row["family"])
        rows.append(
            again | {n: other[n] for n in TYPES if values.random() < changed[n]}
        )
    model = resolve_in_process(as_labelled("drawn", rows, TYPES)).fit.model

    shares = {
        n: w.shares[MATCHES, Context.ALONE]
        for n, w in zip(TYPES, model.weights, strict=True)
    }
    chance = {
        n: w.chance.u[Context.ALONE] for n, w in zip(TYPES, model.weights, strict=True)
    }
    assert {n: each[UNRELATED] for n, each in shares.items()} == pytest.approx(
        changed, abs=0.04
    )
    assert shares["family"][0] == pytest.approx((1 - typo_rate) * 0.9, abs=0.04)
    assert chance["club"][0] == pytest.approx(1 / 20, rel=0.1)
    assert model.match_odds[0] * len(rows) ** 2 / 2 == pytest.approx(
        match_count, rel=0.2
    )


def objective(trainer, model, weights):
    """The log posterior of the manual, worked out pair by pair."""
    features, roles = trainer.population.features, trainer.classes.roles
    odds = np.append(model.match_odds, model.lookalike_odds)
    likelihoods, log_prior = np.tile(odds[:, np.newaxis], len(weights)), 0
    for number, cells in enumerate(cells_of(features, roles, trainer.vectors)):
        own, is_compared = model.weights[number], cells >= 0
        context, level, band = np.unravel_index(
            cells[is_compared], own.chance.by_band.shape
        )
        unrelated = own.shares[:, context, UNRELATED]
        if trainer.classes.is_lasting(number):
            unrelated[MATCHES] *= priors.UNRELATED_DISCOUNT
        linked = (
            own.shares[:, context, level] / own.chance.by_band[context, level, band]
        )
        ratios = unrelated + linked * (level < own.shares.shape[-1] - 1)
        ratios[MATCHES] *= ~ruled_out(features[number], own)[MATCHES, context, level]
        likelihoods[:, is_compared] *= ratios
        log_prior += (
            priors.PRIOR_PAIRS
            * (trainer.prior.weights[number].shares * np.log(own.shares)).sum()
        )
    imagined = np.append(trainer.prior.match_odds, trainer.prior.lookalike_odds)
    log_prior += (imagined * np.log(odds) - odds).sum() / priors.MATCH_ODDS
    return (
        weights @ np.log1p(likelihoods.sum(axis=0))
        - odds.sum() * weights.sum()
        + log_prior
    )


def test_each_round_raises_the_objective_for_the_chances_at_hand(monkeypatch):
    trainers = []
    monkeypatch.setattr(
        fitting,
        "Trainer",
        lambda *given: trainers.append(Trainer(*given)) or trainers[0],
    )
    monkeypatch.setattr(priors, "LOOKALIKES_PER_RECORD", np.inf)
    resolve_in_process(generate(generated.households, 400, duplicate_share=0.3))
    (trainer,) = trainers
    model, weights, reached = trainer.prior, trainer.sample.counts, []
    for _ in range(8):
        better = trainer.maximise(model, trainer.expect(model), weights)
        held = [
            replace(new, chance=old.chance)
            for new, old in zip(better.weights, model.weights, strict=True)
        ]
        reached.append(
            [
                objective(trainer, each, weights)
                for each in (model, replace(better, weights=held))
            ]
        )
        model = better
    assert all(after > before for before, after in reached)


@pytest.mark.parametrize("seed", range(5))
def test_shares_within_limits_are_the_likeliest(seed):
    generator = np.random.default_rng(seed)
    counts, limits = (
        generator.uniform(0.1, 1, 6),
        np.append(generator.uniform(0.05, 0.3, 5), 1),
    )
    best = minimize(
        lambda shares: -counts @ np.log(shares),
        limits / limits.sum(),
        bounds=[(1e-6, limit) for limit in limits],
        constraints={"type": "eq", "fun": lambda shares: shares.sum() - 1},
        tol=1e-12,
    )
    assert shares_within(counts, limits) == pytest.approx(best.x, abs=1e-4)


@pytest.fixture(scope="module")
def renamed():
    """Some duplicates go by another given name, so that they look like twins."""
    values = Values(1)
    people = {
        (row["street"], row["born"]): row
        for row in islice(generated.households(values), 1500)
    }
    rows = [row | {"true_entity": number} for number, row in enumerate(people.values())]
    size = len(rows)
    rows += [row | {"family": values.mistyped(row["family"])} for row in rows[:500]]
    rows += [row | {"given": values.word()} for row in rows[500:560]]
    types = {
        "given": "given_name",
        "family": "family_name",
        "born": "birth_date",
        "street": "address",
    }
    return as_labelled("renamed", rows, types), [
        (f"{n:06}", f"{size + n:06}") for n in range(560)
    ]


def recall(table, verdicts):
    accuracy = Accuracy.of(
        resolve_in_process(table, verdicts=verdicts).clusters, table.records
    )
    assert accuracy.precision > 0.99
    return accuracy.recall


def test_a_few_answers_settle_the_pairs_like_them(renamed):
    table, pairs = renamed
    assert recall(table, {}) < 0.92
    assert recall(table, dict.fromkeys(pairs[-15:], True)) > 0.98


def test_a_few_exceptions_do_not_overturn_a_common_kind_of_match(renamed):
    table, pairs = renamed
    assert recall(table, dict.fromkeys(pairs[:15], False)) == recall(table, {})


def test_answers_that_rivals_explain_do_not_count_against_their_levels():
    values = Values(2)
    people = [
        {"given": values.word(), "family": values.word(), "true_entity": number}
        for number in range(600)
    ]
    others = [
        row | {"given": values.mistyped(row["given"]), "true_entity": 600 + number}
        for number, row in enumerate(people[:40])
    ]
    mistyped = [row | {"given": values.mistyped(row["given"])} for row in people[500:]]
    copies = [row | {"source": "other"} for row in others + people[:500] + mistyped]
    types = {"given": "given_name", "family": "family_name"}
    table = replace(
        as_labelled("rivals", people + copies, types), duplicate_free=["main", "other"]
    )
    crossed = {(f"{n:06}", f"{600 + n:06}"): False for n in range(40)}
    weights = resolve_in_process(table, verdicts=crossed).fit.model.weights
    assert min(each.taught_bits.min() for each in weights) > -1
