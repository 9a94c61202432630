"""Making a fit: the weights, and the keys that find the pairs worth weighing."""

from onefold.matchers.learned.fit import WITNESSES, Fit
from onefold.matchers.learned.keys import Keys
from onefold.matchers.learned.planning import Planner
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.priors import prior_model
from onefold.matchers.learned.sample import Anchors, Sample
from onefold.matchers.learned.training import train
from onefold.primitives.arrays import distinct
from onefold.progress import log

LEAST_PROFILES = 100
# Finding this many pairs of relatives is worth as much as finding one match.
RELATIVES_PER_MATCH = 50


def make_fit(population: Population, keys: Keys) -> Fit:
    anchors = Anchors(population)
    planner = Planner(population, keys, anchors)
    if len(population) < LEAST_PROFILES:
        model, plan = prior_model(population), planner.affordable_keys
        if len(population):
            log.info(
                "%s has fewer than %d distinct records, so it uses prior weights.",
                population.title,
                LEAST_PROFILES,
            )
    else:
        sample = Sample.draw(population, anchors, planner.candidates)
        model, matches, relatives = train(population, sample)
        worth = matches + relatives / RELATIVES_PER_MATCH
        plan = planner.worthwhile_keys(model, worth[: len(planner.candidates)])
    witnesses = distinct(population.hashes)[:WITNESSES]
    return Fit(plan, planner.cap, population.frequencies, model, witnesses)
