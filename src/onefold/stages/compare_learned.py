"""Given pairs' scores by a learned matcher, from its fit and the few records involved."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import engine
from onefold.errors import StaleStageError
from onefold.matchers.findings import Findings, Term
from onefold.matchers.learned.known import Known
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.rivals import Rivals
from onefold.matchers.learned.scored import DECISIONS, Scored
from onefold.matchers.learned.scoring import RIVAL_ROUNDS, Scorer
from onefold.primitives.arrays import NONE, Floats, Ints, as_ints, packed, unpacked
from onefold.primitives.odds import probability
from onefold.records import Records
from onefold.settings import LearnedMatcher
from onefold.stages.fit_rows import read_fit, settings_digest

SIDES = "left_id", "right_id"


def with_rivals(ids: pa.Array, scores: engine.Relation) -> pa.Array:
    """The ids, and those that compete with them or with the centres of their stars."""
    for _ in range(2):
        near = engine.select(engine.where_id_among(scores, SIDES, ids), SIDES)
        ids = pa.concat_arrays([ids, ids_in(engine.whole(near))]).unique()
    return ids


def ids_in(pairs: pa.Table) -> pa.Array:
    return pa.concat_arrays([pairs[side].combine_chunks() for side in SIDES]).unique()


def weigh(
    records: Records,
    matcher: LearnedMatcher,
    fits: engine.Relation,
    scores: engine.Relation,
    left: Ints,
    right: Ints,
) -> Findings:
    entity_type = records.entity_type
    stored = read_fit(fits, entity_type, matcher)
    if not stored or stored.settings_digest != settings_digest(entity_type, matcher):
        raise StaleStageError(
            f"{entity_type.title_of(matcher)} was fitted with other settings"
        )
    population = Population.of(records, matcher, stored.fit.frequencies)
    model = stored.fit.model
    profile_of = np.full(len(records), NONE)
    profile_of[population.profiles.members] = population.profiles.numbers
    has_both = (profile_of[left] != NONE) & (profile_of[right] != NONE)
    ours, theirs = unpacked(packed(profile_of[left], profile_of[right])[has_both])

    scorer = Scorer(population, model, Known.nothing(len(population.features)))
    weighing = scorer.weigh(ours, theirs, population.comparer.compare_all(ours, theirs))
    scored = Scored.of(ours, theirs, weighing)
    if population.pool_count > 1:
        scored = replace(
            scored, rivals_bits=_lost_to_rivals(population, profile_of, scored, scores)
        )

    rows = pa.array(has_both.cumsum() - 1, mask=~has_both)
    terms = [
        Term(
            scale.feature.name,
            pa.array(["missing", *(level.name for level in scale.feature.levels)])
            .take(scale.feature.cases.levels[cases] + 1)
            .take(rows),
            bits=pa.array(scale.bits[cases]).take(rows),
        )
        for scale, cases in zip(weighing.scales, scored.cases.T, strict=True)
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
    return Findings(
        probability(np.asarray(bits)),
        np.asarray(bits) >= model.decision_bits,
        terms,
        weight_bits=bits,
        decision=pa.array(DECISIONS)
        .take(scored.decisions(model.decision_bits))
        .take(rows),
    )


def _lost_to_rivals(
    population: Population, profile_of: Ints, asked: Scored, scores: engine.Relation
) -> Floats:
    """An emitted pair keeps its loss. Any other meets those, and presses on none."""
    records = population.records
    near = engine.where_id_among(
        engine.where(scores, matcher=population.matcher.name), SIDES[:1], records.ids
    )
    emitted = engine.read(
        near, records.entity_type.name, [*SIDES, "weight_bits", "rivals_bits"]
    )
    left, right = records.ends_of(emitted)
    rows = np.flatnonzero(right != NONE)
    known, firsts = np.unique(
        packed(profile_of[left], profile_of[right])[rows], return_index=True
    )
    bits, lost = (
        np.asarray(emitted[name])[rows[firsts]]
        for name in ("weight_bits", "rivals_bits")
    )
    wanted = packed(asked.left, asked.right)
    rivals = Rivals(population, *unpacked(np.append(known, wanted)))
    unopposed = np.append(bits - lost, np.full(len(asked), -np.inf))
    met = rivals.bits(unopposed, RIVAL_ROUNDS)[len(known) :]
    places = as_ints(pc.index_in(wanted, pa.array(known)))
    return np.where(places == NONE, met, np.append(lost, 0)[places])
