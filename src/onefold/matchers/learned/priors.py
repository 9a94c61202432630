"""The model before any data is seen."""

import numpy as np

from onefold.attributes.base import PLACES, Topic
from onefold.attributes.full_name import FullNames, PersonName
from onefold.attributes.name_parts import GivenName
from onefold.attributes.organization import OrganizationName
from onefold.comparing.comparison import Meaning
from onefold.matchers.learned.cases import Context
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.fit import Model, Weights
from onefold.matchers.learned.population import Population
from onefold.primitives.arrays import Floats

# The odds that two of a thousand records are one entity.
MATCH_ODDS = 1e-3
BANDS = 40
# A value on many more profiles than this is mostly shared by strangers.
LARGE_ENTITY = 20
# A match whose home differs is this much less likely to agree on another place.
MOVE_FACTOR = 8
# Twins and namesakes are rare, however the data could be read.
MOST_SHARED_PERSONAL = 0.03


def prior_model(population: Population) -> Model:
    features = population.features
    is_people = any(isinstance(each.kind, GivenName | PersonName) for each in features)
    name = None if is_people else _distinguishing_name(population)
    has_relatives = len(features) > 1 and (is_people or name is not None)
    return Model(
        match_odds=np.full(population.pool_count**2, MATCH_ODDS),
        related_odds=MATCH_ODDS if has_relatives else 0,
        weights=[_prior_weights(each, name) for each in features],
        decision_bits=0,
        is_fitted=False,
    )


def is_personal(prior: Weights) -> bool:
    """Whether an attribute tells relatives apart, as a given name or a firm's name does."""
    return bool(prior.kinship[0] < MOST_SHARED_PERSONAL)


def _distinguishing_name(population: Population) -> Feature | None:
    """What tells sister companies or one author's papers apart.

    It takes a second telling attribute to learn this, and rivals make it needless.
    """
    if population.pool_count > 1 or population.has_one_telling_feature:
        return None
    return max(
        (each for each in population.features if each.is_wording),
        key=lambda each: (
            isinstance(each.kind, OrganizationName),
            each.frequencies.variety,
        ),
        default=None,
    )


def _prior_weights(feature: Feature, name: Feature | None) -> Weights:
    m, u = np.array([(level.m, level.u) for level in feature.levels], np.float64).T
    holders = 2.0 ** np.arange(BANDS) + 1
    is_own = feature is name or feature.kind.attribute.unique
    shared = 0 if is_own else feature.kind.shared_by_relatives
    like = _like_share(feature, name)
    return Weights(
        m=_shares(_m_by_context(feature, m)),
        u=_shares(_u_by_context(feature, m, u)),
        stranger_shares=holders**2 / (holders**2 + LARGE_ENTITY**2),
        kinship=np.array([shared, (1 - shared) * like, (1 - shared) * (1 - like)]),
        alike=_shares(_alike(feature, m, u)),
    )


def _like_share(feature: Feature, name: Feature | None) -> float:
    """The chance that relatives' values, if not shared, are still alike.

    For people that holds only of whole names. Otherwise neighbours would join the class.
    """
    if name is None:
        return 0.8 if isinstance(feature.comparison, FullNames) else 0
    if feature is name:
        return 0.3
    return 0.1 if len(feature.levels) > 2 else 0


def _m_by_context(feature: Feature, m: Floats) -> Floats:
    table = np.tile(m, (len(Context), 1))
    if feature.kind.topic in PLACES:
        agreeing = feature.comparison.levels_meaning(Meaning.SAME, Meaning.CLOSE)
        table[Context.AFTER_DISAGREEMENT, agreeing] /= MOVE_FACTOR
    return table


def _u_by_context(feature: Feature, m: Floats, u: Floats) -> Floats:
    """Strangers who agree on what implies an attribute are halfway to a match on it."""
    table = np.tile(u, (len(Context), 1))
    match feature.kind.topic:
        case Topic.WIDER_PLACE:
            table[Context.AFTER_AGREEMENT] = (m + u) / 2
        case Topic.PLACE:
            table[Context.AFTER_AGREEMENT] = np.sqrt(m * u)
        case Topic.FROM_NAME:
            # Namesakes have similar addresses, but cannot have the same one.
            table[Context.AFTER_AGREEMENT, 1:] = np.sqrt(m * u)[1:]
    return table


def _alike(feature: Feature, m: Floats, u: Floats) -> Floats:
    meaning = feature.comparison.levels_meaning
    is_halfway = meaning(Meaning.GRADED, Meaning.APART, Meaning.RELATED)
    is_halfway[-1] = False
    if feature.is_person_name and meaning(Meaning.RELATED).any():
        is_halfway = meaning(Meaning.RELATED)
    return np.asarray(np.sqrt(m * u) * is_halfway) if is_halfway.any() else u


def _shares(table: Floats) -> Floats:
    return np.asarray(table / table.sum(axis=-1, keepdims=True))
