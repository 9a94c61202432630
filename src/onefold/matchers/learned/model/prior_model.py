"""Where the fit starts, which is also the model of a table too small to fit."""

import numpy as np

from onefold.attributes.base import PLACES
from onefold.comparing.comparison import AGREEING
from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.model.chance import prior_chance
from onefold.matchers.learned.model.classes import Classes
from onefold.matchers.learned.model.limits import NEVER, Limits
from onefold.matchers.learned.model.parameters import (
    MATCHES,
    UNRELATED,
    Context,
    Model,
    Weights,
)
from onefold.primitives.arrays import Floats


def prior_model(classes: Classes) -> Model:
    weights = [
        Weights(
            role,
            prior_chance(classes.features, number, role),
            _shares(classes, number),
            taught_bits=np.zeros(len(classes.features[number].levels)),
        )
        for number, role in enumerate(classes.roles)
    ]
    relative_odds = priors.MATCH_ODDS if classes.has_relatives else NEVER
    odds = [relative_odds] + [priors.LOOKALIKE_ODDS] * len(classes.lookalikes[1:])
    match_odds = np.full(classes.population.pool_count**2, priors.MATCH_ODDS)
    return Model(match_odds, np.array(odds), weights, 0, is_fitted=False)


def _shares(classes: Classes, number: int) -> Floats:
    feature = classes.features[number]
    lookalikes = (_lookalike_shares(classes, number, n) for n in classes.lookalikes)
    shares = np.array([feature.prior_m, *lookalikes])
    shares = np.repeat(shares[:, np.newaxis], len(Context), axis=1)
    if feature.kind.topic in PLACES:
        moved = shares[MATCHES, Context.AFTER_DISAGREEMENT]
        moved[feature.comparison.levels_meaning(*AGREEING)] /= priors.MOVE_FACTOR
        moved /= moved.sum()
    return shares


def _lookalike_shares(classes: Classes, number: int, shared: int | None) -> Floats:
    feature = classes.features[number]
    if classes.is_own(number, shared):
        same = priors.IDENTIFYING_SHARE
    elif shared is None:
        same = feature.kind.shared_by_relatives
    else:
        same = priors.OWN_SHARE if number == shared else priors.OTHER_SHARE
    is_identifying = classes.roles[number].is_identifying
    alike = priors.ALIKE_SHARE if is_identifying else priors.OTHER_SHARE / 2
    shares = same * feature.prior_m + (1 - same) * alike * _alike(feature)
    shares = np.minimum(shares, Limits(classes).of_lookalikes(number, shared))
    shares[UNRELATED] = 1 - shares[:UNRELATED].sum()
    return np.asarray(shares)


def _alike(feature: Feature) -> Floats:
    """The levels of values that are alike but not one: halfway from strangers to matches."""
    alike = np.sqrt(feature.prior_m * feature.prior_u)
    alike[feature.comparison.levels_meaning(*AGREEING)] = alike[UNRELATED] = 0
    return np.asarray(alike / alike.sum() if alike.any() else alike)
