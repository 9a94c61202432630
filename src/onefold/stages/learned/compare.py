"""Given pairs' scores by a learned matcher, from its fit and the few records involved."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.engines.parcels import Parcels
from onefold.errors import StaleStageError
from onefold.matchers.findings import Findings, Term
from onefold.matchers.learned.features import comparison_of
from onefold.matchers.learned.fit import Fit
from onefold.matchers.learned.known import Known
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.rivals import Rivals
from onefold.matchers.learned.scored import DECISIONS, Scored
from onefold.matchers.learned.scoring import RIVAL_ROUNDS, Scorer
from onefold.matchers.scope import Scope
from onefold.primitives.arrays import NONE, Floats, Ints, as_ints, packed, unpacked
from onefold.primitives.odds import probability
from onefold.records import Records
from onefold.settings import LearnedMatcher
from onefold.shards import tallies
from onefold.shards.tallies import Tallies
from onefold.stages import tables
from onefold.stages.inputs import Workload
from onefold.stages.learned import fit_rows

EMITTED = tables.scores_with("weight_bits", "rivals_bits")


def read_current_fit(workload: Workload, matcher: LearnedMatcher) -> Fit:
    entity_type = workload.entity_type
    stored = fit_rows.read_fit(workload.rows("fits"), entity_type, matcher)
    if not isinstance(
        stored, fit_rows.StoredFit
    ) or stored.settings_digest != fit_rows.settings_digest(entity_type, matcher):
        raise StaleStageError(
            f"{entity_type.title_of(matcher)} was fitted with other settings"
        )
    return stored.fit


def look_up_holders(
    workload: Workload, matcher: LearnedMatcher, askers: Parcels[Records]
) -> Parcels[Tallies]:
    def forms_in(records: Records) -> dict[str, Ints]:
        attributes = records.entity_type.attributes
        return {
            n: comparison_of(attributes[n])(records.cleaned[n].values).forms
            for n in matcher.attributes
        }

    holders = fit_rows.read_holders(workload.rows("fits"), matcher)
    return tallies.look_up(holders, askers.map(forms_in), workload.shards)


def weigh(
    records: Records,
    matcher: LearnedMatcher,
    fit: Fit,
    holders: list[Tallies],
    emitted: pa.Table | None,
    left: Ints,
    right: Ints,
) -> Findings:
    """`emitted` has the records' scored pairs, where those can be rivals."""
    population = Population.of(
        records, matcher, fit_rows.with_holders(fit, tallies.added(holders))
    )
    model, profile_of = fit.model, np.full(len(records), NONE)
    profile_of[Scope.of(records, matcher).groups != NONE] = population.profiles.numbers
    has_both = (profile_of[left] != NONE) & (profile_of[right] != NONE)
    ours, theirs = unpacked(packed(profile_of[left], profile_of[right])[has_both])

    scorer = Scorer(population, model, Known.nothing(len(population.features)))
    weighing = scorer.weigh(ours, theirs, population.comparer.compare_all(ours, theirs))
    scored = Scored.of(ours, theirs, weighing)
    if emitted is not None:
        known = packed(*(profile_of[side] for side in records.ends_of(emitted)))
        scored = replace(
            scored, rivals_bits=_lost_to_rivals(population, scored, known, emitted)
        )

    rows = pa.array(has_both.cumsum() - 1, mask=~has_both)
    terms = [
        Term(
            scale.feature.name,
            pa.array(["missing", *(level.name for level in scale.feature.levels)])
            .take(scale.feature.cases.levels[cases] + 1)
            .take(rows),
            bits=pa.array(bits).take(rows),
        )
        for scale, cases, bits in zip(
            weighing.scales,
            scored.cases.T,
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
    population: Population, asked: Scored, pairs: Ints, emitted: pa.Table
) -> Floats:
    """An emitted pair keeps its loss. Any other meets those, and presses on none."""
    known, firsts = np.unique(pairs, return_index=True)
    bits, lost = (
        np.asarray(emitted[name])[firsts] for name in ("weight_bits", "rivals_bits")
    )
    wanted = packed(asked.left, asked.right)
    rivals = Rivals(population, *unpacked(np.append(known, wanted)))
    unopposed = np.append(bits - lost, np.full(len(asked), -np.inf))
    met = rivals.bits(unopposed, RIVAL_ROUNDS)[len(known) :]
    places = as_ints(pc.index_in(wanted, pa.array(known)))
    return np.where(places == NONE, met, np.append(lost, 0)[places])
