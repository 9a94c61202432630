"""Judgements as labelled pairs, which correct the weights of the levels that they show.

People judge the pairs that are doubtful or wrong, so their judgements are no sample of
all pairs and are never counted into the classes. A logistic regression on top of the
fit asks only how likely each answer was given its pair, which holds however the pairs
were picked by their evidence.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy
from scipy.sparse import csr_array

from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.outcomes import Vectors
from onefold.matchers.learned.comparisons.population import Population
from onefold.matchers.learned.model.parameters import Model
from onefold.matchers.learned.model.training import Posterior, Trainer
from onefold.matchers.learned.model.weighing import Scale, Weighing
from onefold.primitives.arrays import NONE, Floats, Ints, Mask, offsets_of
from onefold.primitives.odds import probability
from onefold.primitives.rows import ArrayRows

# A pair beyond this is decided by a proof or a contradiction, and teaches nothing.
SETTLED_BITS = 100


@dataclass(frozen=True)
class Labels(ArrayRows):
    vectors: Vectors
    pool_pairs: Ints
    is_match: Floats

    @classmethod
    def of(
        cls, population: Population, left: Ints, right: Ints, is_same: Mask
    ) -> "Labels":
        vectors = population.compare(left, right)
        return cls(
            vectors, population.pool_pairs(left, right), is_same.astype(np.float64)
        )


def teach(
    model: Model,
    judged: Labels,
    rivals_bits: Floats,
    trainer: Trainer,
    posterior: Posterior,
) -> Model:
    """`rivals_bits` is what each judged pair lost to rivals, for which its levels are not to blame."""
    features = trainer.population.features
    sampled, counts = _opinions(trainer, posterior)
    scales = list(map(Scale, model.weights, features))
    pairs = Labels.concatenate([judged, sampled])
    weighing = Weighing(model, scales, pairs.vectors, pairs.pool_pairs)
    bits = weighing.match + weighing.relatives
    bits[: len(judged)] += rivals_bits
    targets = np.append(judged.is_match, probability(bits[len(judged) :]))
    expected_matches = max(float(counts @ sampled.is_match), priors.FIT_AS_JUDGEMENTS)
    weights = np.append(
        np.ones(len(judged)), counts * priors.FIT_AS_JUDGEMENTS / expected_matches
    )
    weights *= np.abs(bits) < SETTLED_BITS

    starts = offsets_of(np.array([len(feature.levels) for feature in features]))
    levels = np.stack(
        list(weighing.by_attribute(lambda scale: scale.feature.outcomes.levels)), 1
    )
    rows, attributes = np.nonzero(
        (levels != NONE) & [not w.role.repeats for w in model.weights]
    )
    design = csr_array(
        (np.ones(len(rows)), (rows, starts[attributes] + levels[rows, attributes])),
        (len(pairs), starts[-1]),
    )

    def loss(shifts: Floats, unexplained: float) -> tuple[float, Floats]:
        shifted, pull = bits + design @ shifts, shifts / priors.TAUGHT_BITS**2
        chances = probability(shifted)
        surprise = np.log(2) * (np.logaddexp2(0, shifted) - targets * shifted)
        slopes = np.log(2) * (chances - targets)
        if unexplained:
            own = chances[: len(judged)]
            trust = (1 - 2 * unexplained) * (2 * judged.is_match - 1)
            likelihoods = 0.5 + trust * (own - 0.5)
            surprise[: len(own)] = -np.log(likelihoods)
            slopes[: len(own)] = -np.log(2) * trust * own * (1 - own) / likelihoods
        gradient = design.T @ (weights * slopes) + pull
        return weights @ surprise + shifts @ pull / 2, gradient

    # Many answers that agree can be far from the fit and right, so the search also
    # starts from where it would be if every answer were explained.
    search = partial(scipy.optimize.minimize, loss, jac=True, method="L-BFGS-B")
    none = np.zeros(starts[-1])
    found = (
        search(start, (priors.UNEXPLAINED_ANSWERS,))
        for start in (none, search(none, (0,)).x)
    )
    shifts = min(found, key=lambda each: each.fun).x
    taught = zip(model.weights, np.split(shifts, starts[1:-1]), strict=True)
    return replace(
        model, weights=[replace(each, taught_bits=own) for each, own in taught]
    )


def _opinions(trainer: Trainer, posterior: Posterior) -> tuple[Labels, Floats]:
    """The fit's own opinion of each sampled pattern, and how many of all pairs have it."""
    examples, sample = trainer.patterns.examples, trainer.sample
    pools = trainer.population.pool_pairs(sample.left[examples], sample.right[examples])
    opinions = Labels(trainer.vectors[examples], pools, posterior.is_match[examples])
    return opinions, trainer.patterns.add_up(sample.counts)
