"""Cleaned records to scored pairs, and to the learned matchers' fits."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

import pyarrow as pa

from onefold import engine
from onefold.matchers import composite, external, identifiers
from onefold.matchers.learned.blocking import find_candidates
from onefold.matchers.learned.scoring import Scorer
from onefold.progress import log
from onefold.records import Records
from onefold.settings import EntityType, LearnedMatcher, Matcher, Settings
from onefold.stages import fit_rows, known_rows, tables
from onefold.stages.earlier import Earlier, code_digest, digest
from onefold.stages.fit import fit_matcher
from onefold.stages.learned_rows import LearnedRows
from onefold.stages.load import load_external_scores, load_judgements, load_records
from onefold.stages.pipeline import Pipeline


@dataclass(frozen=True)
class MatcherInputs:
    cleaned_records: engine.Relation
    filtered_identifiers: engine.Relation
    external_scores: engine.Relation
    judgements: engine.Relation


def match_records(
    settings: Settings, inputs: MatcherInputs, earlier: Earlier
) -> pa.RecordBatchReader:
    """Rows of `tables.MATCHING`."""
    parts = [
        part
        for entity_type in settings.entity_types.values()
        for part in _match(entity_type, inputs, earlier)
    ]
    widened = (tables.widened(table, tables.MATCHING) for table in chain(*parts))
    return engine.streamed(tables.MATCHING, widened)


def _match(
    entity_type: EntityType, inputs: MatcherInputs, earlier: Earlier
) -> list[Iterable[pa.Table]]:
    notes: list[Iterable[pa.Table]] = []

    def score(pipeline: Pipeline, matcher: Matcher) -> Iterable[pa.Table]:
        seen = pipeline.seen_by(matcher)
        match matcher.kind:
            case "identifiers":
                links = identifiers.match(seen, matcher)
            case "composite":
                links = composite.match(seen, matcher)
            case "external":
                given = load_external_scores(seen, matcher, inputs.external_scores)
                links = external.match(seen, matcher, given)
            case "learned":
                rows, note = _match_learned(seen, matcher, earlier)
                notes.append(note)
                return rows
        return [tables.scores_of(seen, matcher, links)]

    records = load_records(
        entity_type,
        inputs.cleaned_records,
        inputs.filtered_identifiers,
        [*entity_type.compared_attributes, *entity_type.unique_attributes],
    )
    pipeline = Pipeline(records, load_judgements(records, inputs.judgements), score)
    return [*map(pipeline.scores, entity_type.matchers.values()), *notes]


def _match_learned(
    records: Records, matcher: LearnedMatcher, earlier: Earlier
) -> tuple[LearnedRows, Iterable[pa.Table]]:
    """The scores, and the rows for the next build."""
    population, keys, stored = fit_matcher(records, matcher, earlier)
    candidates, counted_keys = find_candidates(population, keys, stored.fit)
    del keys
    basis = digest(stored.fitted_at, code_digest())
    previous = earlier.result_with(tables.MATCHING)
    known = known_rows.read_known(previous, population, basis)
    scorer = Scorer(population, stored.fit.model, known)
    scored, known = scorer.score(candidates)
    log.info("%s compared %d new pairs.", population.title, scorer.compared_count)

    stored = replace(stored, fit=replace(stored.fit, keys=counted_keys))
    fit_row = pa.Table.from_pylist([fit_rows.as_row(population, stored)], tables.FITS)
    notes = chain([fit_row], known_rows.as_rows(known, population, basis))
    return LearnedRows(population, scorer, scored), notes
