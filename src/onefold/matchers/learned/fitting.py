"""Making a fit: the weights, and the keys that find the pairs worth weighing."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from onefold.matchers.learned.fit import Fit, lowest_hashes
from onefold.matchers.learned.keys import Keys
from onefold.matchers.learned.planning import Planner
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.priors import prior_model
from onefold.matchers.learned.sample import Anchors, Draw, Sample
from onefold.matchers.learned.training import train
from onefold.matchers.learned.trials import block_cap, try_key
from onefold.primitives.arrays import Ints, offsets_of
from onefold.primitives.parallel import in_parallel
from onefold.progress import log

LEAST_PROFILES = 100
# Finding this many pairs of relatives is worth as much as finding one match.
RELATIVES_PER_MATCH = 50


class WholeSurvey:
    """All of a matcher's profiles, in one process."""

    def __init__(self, population: Population) -> None:
        self.population = population

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.population)

    def unseen_share(self, fit: Fit) -> float:
        return fit.unseen_share(fit.comparable(self.population.hashes))

    def make_fit(self) -> Fit:
        population, anchors = self.population, Anchors(len(self.population))
        is_anchor = anchors.among(0, len(population))
        attempt = partial(try_key, population.roster, self.keys, anchors, is_anchor)
        planner = Planner(anchors, in_parallel(attempt, self.keys.offers))
        bounds = offsets_of(np.bincount(population.roster.scope.groups))
        draw = Draw.of(anchors, bounds[:-1], bounds[1:])
        return fit_on(population, np.asarray, planner, draw, population.hashes)


def fit_on(
    population: Population,
    place: Callable[[Ints], Ints],
    planner: Planner,
    draw: Draw,
    profile_hashes: Ints,
) -> Fit:
    """The population needs only the anchors and the profiles of their pairs."""
    if population.total < LEAST_PROFILES:
        model, plan = prior_model(population), planner.affordable_keys
        if population.total:
            log.info(
                "%s has fewer than %d distinct records, so it uses prior weights.",
                population.title,
                LEAST_PROFILES,
            )
    else:
        sample = Sample.of(population, place, planner.anchors, planner.candidates, draw)
        model, matches, relatives = train(population, sample)
        worth = (matches + relatives / RELATIVES_PER_MATCH)[: len(planner.candidates)]
        plan = planner.worthwhile_keys(population.features, model, worth)
    cap = block_cap(population.total)
    return Fit(plan, cap, population.frequencies, model, lowest_hashes(profile_hashes))
