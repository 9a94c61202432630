"""Given pairs' scores and evidence, from the fit and the few records involved."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.matchers import scores
from onefold.matchers.findings import Findings, Term
from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.population import Population
from onefold.matchers.learned.model.parameters import Fit
from onefold.matchers.learned.model.weighing import Scale, Weighing
from onefold.matchers.learned.scores.rivals import Rivals
from onefold.matchers.learned.scores.scored import DECISIONS, Scored
from onefold.matchers.learned.values.profiles import hash_profiles
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    NONE,
    Floats,
    Ints,
    as_ints,
    first_of_each,
    packed,
    unpacked,
)
from onefold.primitives.odds import probability
from onefold.records import Records
from onefold.settings import LearnedMatcher

EMITTED = scores.scores_with("weight_bits", "rivals_bits")


def compare(
    records: Records,
    matcher: LearnedMatcher,
    fit: Fit,
    frequencies: pa.Table,
    emitted: pa.Table | None,
    left: Ints,
    right: Ints,
) -> Findings:
    """`emitted` has the records' scored pairs, where those can be rivals."""
    model, pool_count = fit.model, len(records.entity_type.duplicate_free_sources) + 1
    population = Population.of(
        records, matcher, fit.statistics, frequencies, np.ones(pool_count, np.int64)
    )
    profiles = hashes.ranks(hash_profiles(records, matcher, population.scope))
    in_scope = population.scope.scope.groups != NONE
    has_both = in_scope[left] & in_scope[right]
    left, right = left[has_both], right[has_both]

    scales = list(map(Scale, model.weights, population.features))
    weighing = Weighing(
        model,
        scales,
        population.compare(left, right),
        population.pool_pairs(left, right),
    )
    scored = Scored.of(weighing, is_loop=profiles[left] == profiles[right])
    if emitted is not None:
        known = packed(*(profiles[side] for side in records.ends_of(emitted)))
        pools = population.scope.pools[first_of_each(profiles)]
        asked = packed(profiles[left], profiles[right])
        scored = replace(
            scored, rivals_bits=_lost_to_rivals(pools, asked, known, emitted)
        )

    rows = pa.array(has_both.cumsum() - 1, mask=~has_both)
    terms = [
        Term(
            scale.feature.name,
            pa.array(["missing", *(level.name for level in scale.feature.levels)])
            .take(scale.feature.outcomes.levels[outcomes] + 1)
            .take(rows),
            bits=pa.array(bits).take(rows),
        )
        for scale, outcomes, bits in zip(
            scales,
            weighing.vectors.T,
            weighing.by_attribute(lambda scale: scale.bits),
            strict=True,
        )
    ]
    others = {
        "prior": weighing.prior,
        "relatives": weighing.relatives,
        "rivals": scored.rivals_bits,
    }
    terms += [
        Term(None, name, bits=pa.array(bits).take(rows))
        for name, bits in others.items()
    ]
    bits = pa.array(scored.bits).take(rows)
    decisions = pa.array(DECISIONS).take(scored.decisions(model.decision_bits))
    return Findings(
        probability(np.asarray(bits)),
        np.asarray(bits) >= model.decision_bits,
        terms,
        weight_bits=bits,
        decision=decisions.take(rows),
    )


def _lost_to_rivals(pools: Ints, asked: Ints, pairs: Ints, emitted: pa.Table) -> Floats:
    """An emitted pair keeps its loss. Any other meets those, and presses on none."""
    known, firsts = np.unique(pairs, return_index=True)
    bits, lost = (
        np.asarray(emitted[name])[firsts] for name in ("weight_bits", "rivals_bits")
    )
    left, right = unpacked(np.append(known, asked))
    unopposed = np.append(bits - lost, np.full(len(asked), -np.inf))
    met = Rivals(left, right, pools[left], pools[right]).bits(
        unopposed, priors.RIVAL_ROUNDS
    )
    places = as_ints(pc.index_in(asked, pa.array(known)))
    return np.where(places == NONE, met[len(known) :], np.append(lost, 0)[places])
