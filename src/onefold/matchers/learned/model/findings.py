"""What a fit concluded about an attribute, in one word."""

import numpy as np

from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.population import Population
from onefold.matchers.learned.model.parameters import (
    MATCHES,
    UNRELATED,
    Context,
    Model,
    Weights,
)
from onefold.progress import log

DISTINGUISHING, UNINFORMATIVE = "distinguishing", "uninformative"
ADVICE = {
    DISTINGUISHING: "tells records of one name apart. If it should not, give it match: false.",
    UNINFORMATIVE: "says nothing of which records match. If it should tell entities apart, give it limit: 1.",
}


def finding_of(weights: Weights) -> str:
    if weights.role.repeats:
        return "repeated"
    if weights.role.is_distinguishing:
        return DISTINGUISHING
    if weights.role.parents:
        return "dependent"
    m, u = weights.m[Context.ALONE], weights.chance.u[Context.ALONE]
    if np.abs(m / m.sum() - u / u.sum()).sum() / 2 < priors.UNINFORMATIVE_DISTANCE:
        return UNINFORMATIVE
    if weights.shares[MATCHES, Context.ALONE, UNRELATED] > priors.UNSTABLE_SHARE:
        return "unstable"
    return "informative"


def report_findings(population: Population, model: Model) -> None:
    """These two decide what an entity is, so whoever meant something else should see them."""
    for feature, weights in zip(population.features, model.weights, strict=True):
        advice = ADVICE.get(finding_of(weights))
        if advice and not feature.kind.attribute.limit:
            log.info("%s finds that '%s' %s", population.title, feature.name, advice)
