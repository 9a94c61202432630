"""What a fit concluded about an attribute, in one word."""

import numpy as np

from onefold.matchers.learned import priors
from onefold.matchers.learned.model.parameters import (
    MATCHES,
    UNRELATED,
    Context,
    Weights,
)

DISTINGUISHING = "distinguishing"


def finding_of(weights: Weights) -> str:
    if weights.role.repeats:
        return "repeated"
    if weights.role.is_distinguishing:
        return DISTINGUISHING
    if weights.role.parents:
        return "dependent"
    m, u = weights.m[Context.ALONE], weights.chance.u[Context.ALONE]
    if np.abs(m / m.sum() - u / u.sum()).sum() / 2 < priors.UNINFORMATIVE_DISTANCE:
        return "uninformative"
    if weights.shares[MATCHES, Context.ALONE, UNRELATED] > priors.UNSTABLE_SHARE:
        return "unstable"
    return "informative"
