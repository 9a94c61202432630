"""A learned matcher's scores, and the rows that it leaves for the next build."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import NamedTuple

import pyarrow as pa

from onefold.engines.parcels import Parcels, gather
from onefold.engines.seam import Rows
from onefold.matchers.learned.blocking import find_candidates, with_examples
from onefold.matchers.learned.fit import Fit, Key
from onefold.matchers.learned.fitting import WholeSurvey
from onefold.matchers.learned.known import Known
from onefold.matchers.learned.population import Population, in_scope
from onefold.matchers.learned.scoring import Scorer
from onefold.progress import log
from onefold.records import Records
from onefold.settings import LearnedMatcher
from onefold.shards import tallies
from onefold.shards.learned import scoring, sifting
from onefold.shards.learned.housing import Fitted, house
from onefold.shards.learned.survey import ShardedSurvey
from onefold.shards.tallies import Tallies
from onefold.stages import tables
from onefold.stages.earlier import Earlier
from onefold.stages.inputs import Workload
from onefold.stages.learned import fit_rows, known_rows
from onefold.stages.learned.choice import FitChoice
from onefold.stages.learned.fit_rows import OutdatedFit, StoredFit, settings_digest
from onefold.stages.learned.judged import JUDGED, Judged
from onefold.stages.learned.score_rows import LearnedRows


class Matched(NamedTuple):
    scores: Parcels[pa.Table]
    notes: Parcels[pa.Table]


@dataclass(frozen=True)
class Remembered:
    """What grows with the data in a stored fit, and what the last build knew under it."""

    holders: Parcels[Tallies]
    known: Parcels[Known]


def match_learned(
    workload: Workload,
    matcher: LearnedMatcher,
    records: Parcels[Records],
    earlier: Earlier,
) -> Matched:
    stored, remembered = _recall(workload, matcher, earlier)
    pairs = reduce(Rows.where_present, JUDGED.names, workload.rows("judgements"))
    judged = Judged(pairs.read(JUDGED.names), records, matcher)
    choice = FitChoice(
        workload.entity_type, matcher, stored, earlier.is_refit_wanted, judged
    )
    reader = workload.reader(matcher.attributes)
    no_records = reader.load(reader.schema.empty_table())
    if workload.shards.count > 1:
        records = records.map(lambda part: in_scope(part, matcher))
        if sum(records.map(len).collect()) > workload.shards.size:
            return _in_shards(workload, choice, records, no_records, remembered)
    inputs = (
        records,
        remembered.holders,
        remembered.known,
        workload.engine.parcels(no_records),
    )
    found = gather(partial(_whole, choice), *(each.to_one_shard() for each in inputs))
    return Matched(
        found.flat_map(lambda each: each[0]), found.flat_map(lambda each: each[1])
    )


def _recall(
    workload: Workload, matcher: LearnedMatcher, earlier: Earlier
) -> tuple[StoredFit | OutdatedFit | None, Remembered]:
    engine, name = workload.engine, workload.entity_type.name
    stored, remembered = None, Remembered(engine.parcels(), engine.parcels())
    if earlier.fits and not earlier.is_refit_wanted:
        former_type, former = earlier.before_renames(workload.entity_type, matcher)
        fits = engine.table(earlier.fits).where(entity_type=former_type.name)
        stored = fit_rows.read_fit(fits, workload.entity_type, matcher)
        former_digest = settings_digest(former_type, former)
        if isinstance(stored, StoredFit) and stored.settings_digest == former_digest:
            digest = settings_digest(workload.entity_type, matcher)
            stored = replace(stored, settings_digest=digest)
        remembered = replace(remembered, holders=fit_rows.read_holders(fits, matcher))
    if isinstance(stored, StoredFit) and (
        previous := earlier.result_with(engine, tables.MATCHING)
    ):
        known = known_rows.read_known(previous.where(entity_type=name), matcher, stored)
        remembered = replace(remembered, known=known)
    return stored, remembered


def _whole(
    choice: FitChoice,
    parts: list[Records],
    holders: list[Tallies],
    known_parts: list[Known],
    no_records: list[Records],
) -> tuple[Iterable[pa.Table], list[pa.Table]]:
    records, matcher = Records.merge(parts or no_records), choice.matcher

    def survey_with(fit: Fit | None) -> WholeSurvey:
        fitted = fit_rows.with_holders(fit, tallies.added(holders)) if fit else None
        return WholeSurvey(Population.of(records, matcher, fitted))

    survey, stored = choice.make(survey_with)
    population = survey.population
    candidates, keys = find_candidates(population.roster, survey.keys, stored.fit)
    del survey
    known = Known.join(
        known_parts if stored is choice.stored else [], len(population.features)
    )
    scorer = Scorer(population, stored.fit.model, known)
    scored, known = scorer.score(candidates)
    _report(population, scorer.compared_count)

    keys = with_examples(keys, population.ids_of)
    counted = {name: each.holders for name, each in population.frequencies.items()}
    notes = [
        _fit_row(population, stored, keys),
        *fit_rows.holder_rows(records.entity_type, matcher, counted),
        *known_rows.as_rows(records.entity_type, matcher, stored, known),
    ]
    return LearnedRows(scorer, scored, shard=0), notes


def _in_shards(
    workload: Workload,
    choice: FitChoice,
    records: Parcels[Records],
    no_records: Records,
    remembered: Remembered,
) -> Matched:
    entity_type, matcher, shards = choice.entity_type, choice.matcher, workload.shards
    title = entity_type.title_of(matcher)

    def survey_with(fit: Fit | None) -> ShardedSurvey:
        log.info("%s is sorting its records into %d shards.", title, shards.count)
        fitted = Fitted(fit.frequencies, remembered.holders) if fit else None
        return ShardedSurvey(
            house(records, entity_type, matcher, shards, fitted), shards, no_records
        )

    survey, stored = choice.make(survey_with)
    known = remembered.known if stored is choice.stored else workload.engine.parcels()
    log.info("%s is finding and comparing pairs.", title)
    candidates, keys = sifting.find_candidates(survey, stored.fit)
    sifted = sifting.sift(survey, stored.fit, candidates, known)
    _report(
        survey.population, sum(sifted.map(lambda each: each.compared_count).collect())
    )
    scores = scoring.complete(survey, stored.fit.model, sifted).send(
        lambda shard, found: ((shard, table) for table in LearnedRows(*found, shard))
    )

    fit_row = _fit_row(survey.population, stored, with_examples(keys, survey.ids_of))
    holders = survey.housing.holders.flat_map(
        partial(fit_rows.holder_rows, entity_type, matcher)
    )
    pairs = sifted.flat_map(
        lambda each: known_rows.as_rows(entity_type, matcher, stored, each.known)
    )
    return Matched(scores.kept(), workload.engine.parcels(fit_row) + holders + pairs)


def _report(population: Population, compared_count: int) -> None:
    log.info("%s compared %d new pairs.", population.title, compared_count)


def _fit_row(population: Population, stored: StoredFit, keys: list[Key]) -> pa.Table:
    return fit_rows.as_row(
        population, replace(stored, fit=replace(stored.fit, keys=keys))
    )
