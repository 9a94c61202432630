"""Making a fit: the weights, and the keys that find the pairs worth weighing."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from onefold.matchers.learned import priors
from onefold.matchers.learned.classes import Classes
from onefold.matchers.learned.fit import Fit, Key, Model, lowest_hashes
from onefold.matchers.learned.keys import Keys
from onefold.matchers.learned.planning import Planner
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.roles import Roles
from onefold.matchers.learned.sample import Anchors, Draw, Sample, Sampling
from onefold.matchers.learned.teaching import Labels, teach
from onefold.matchers.learned.training import Trainer
from onefold.matchers.learned.trials import block_cap, try_key
from onefold.primitives.arrays import Ints, offsets_of
from onefold.primitives.parallel import in_parallel
from onefold.progress import log
from onefold.records import Records


class WholeSurvey:
    """All of a matcher's profiles, in one process."""

    def __init__(self, population: Population) -> None:
        self.population = population

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.population)

    def unseen_share(self, fit: Fit) -> float:
        return fit.unseen_share(fit.comparable(self.population.hashes))

    def population_of(self, records: Records) -> Population:
        whole = self.population
        return Population.of(records, whole.matcher, whole.frequencies)

    def make_fit(self, judged: Labels | None) -> Fit:
        population, anchors = self.population, Anchors(len(self.population))
        is_anchor = anchors.among(0, len(population))
        attempt = partial(try_key, population.roster, self.keys, anchors, is_anchor)
        planner = Planner(anchors, in_parallel(attempt, self.keys.offers))
        bounds = offsets_of(np.bincount(population.roster.scope.groups))
        draw = Draw.of(anchors, bounds[:-1], bounds[1:])
        return fit_on(population, np.asarray, planner, draw, population.hashes, judged)


def fit_on(
    population: Population,
    place: Callable[[Ints], Ints],
    planner: Planner,
    draw: Draw,
    profile_hashes: Ints,
    judged: Labels | None,
) -> Fit:
    """The population needs only the anchors and the profiles of their pairs."""
    anchors = place(planner.anchors.profiles)
    if population.total < priors.LEAST_PROFILES:
        roles = Roles(population.features, anchors).from_values()
        model, plan = Classes(population, roles).prior_model(), planner.affordable_keys
        if population.total:
            log.info(
                "%s has fewer than %d distinct records, so it uses prior weights.",
                population.title,
                priors.LEAST_PROFILES,
            )
    else:
        sample = Sample.of(population, place, planner.anchors, planner.candidates, draw)
        loops = np.ones(sample.is_candidate.sum() - len(planner.candidates), np.bool_)
        sampling = Sampling(
            anchors,
            1 / planner.anchors.pair_share,
            lambda attributes: np.append(planner.finds_by(attributes), loops),
        )
        model, plan = _train(Trainer(population, sample, sampling), planner, judged)
    cap = block_cap(population.total)
    return Fit(plan, cap, population.frequencies, model, lowest_hashes(profile_hashes))


def _train(
    trainer: Trainer, planner: Planner, judged: Labels | None
) -> tuple[Model, list[Key]]:
    population, sample, patterns = trainer.population, trainer.sample, trainer.patterns
    model, posterior = trainer.train()
    if judged:
        examples = patterns.examples
        sampled = Labels(
            trainer.cases[examples],
            population.pool_pairs(sample.left[examples], sample.right[examples]),
            posterior.is_match[examples],
        )
        model = teach(
            model, population.features, judged, sampled, patterns.add_up(sample.counts)
        )
    is_related = (1 - posterior.is_match) * posterior.lookalike_shares[
        patterns.numbers, 0
    ]
    worth = (
        posterior.is_match + is_related / priors.RELATIVES_PER_MATCH
    ) * sample.counts
    return model, planner.worthwhile_keys(
        population.features, model, worth[: len(planner.candidates)]
    )
