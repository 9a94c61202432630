"""The two steps of the learned matcher: fitting, and scoring with a fit."""

from onefold.matchers.learned.blocking import Blocker
from onefold.matchers.learned.fit import Fit
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.scored import Scored
from onefold.matchers.learned.scoring import Scorer
from onefold.matchers.learned.training import LEAST_PROFILES, train
from onefold.progress import log


def fit(population: Population) -> Fit:
    keys, candidates = Blocker(population).plan()
    model = train(population, candidates)
    if len(population) and not model.is_fitted:
        log.info(
            "%s has fewer than %d distinct records, so it uses prior weights.",
            population.title,
            LEAST_PROFILES,
        )
    return Fit(keys, model)


def score(population: Population, fit: Fit) -> Scored:
    candidates = Blocker(population).candidates(fit.keys)
    return Scorer(population, fit.model).score(candidates)
