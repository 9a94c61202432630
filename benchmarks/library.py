"""The default matcher and resolver on one table, without dbt. It is for quick trials."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.labelled import Labelled
from onefold.attributes import TYPES
from onefold.cleaning import CleanedColumn
from onefold.matchers.learned.blocking import find_candidates
from onefold.matchers.learned.fit import Fit
from onefold.matchers.learned.fitting import WholeSurvey
from onefold.matchers.learned.known import Known
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.scoring import Scorer
from onefold.matchers.learned.teaching import Labels
from onefold.primitives.arrays import as_ints, as_mask
from onefold.primitives.column import Column
from onefold.primitives.sets import Sets
from onefold.records import Records
from onefold.resolvers.resolve import resolve
from onefold.settings import Attribute, EntityType, LearnedMatcher, Resolver, Source
from onefold.stages import tables
from onefold.stages.learned.score_rows import LearnedRows
from onefold.stages.load import load_judgements
from onefold.stages.pipeline import as_ballot

MATCHER = "auto"

Verdicts = dict[tuple[str, str], bool]
"""For some pairs of record keys, whether they are the same."""


@dataclass(frozen=True)
class Resolved:
    fit: Fit
    scores: pa.Table
    clusters: pa.Table


def records_of(table: Labelled) -> Records:
    """Cleaned, and without the labels."""
    rows = table.records.sort_by("record_id").combine_chunks()
    entity_type = _entity_type(table)

    def cleaned(attribute: Attribute) -> Column:
        column = CleanedColumn.of(attribute, rows[attribute.name].chunk(0))
        is_valid = as_mask(column.cleaned.values.is_valid())[column.codes]
        values = column.cleaned.values.take(column.codes[is_valid]).dictionary_encode()
        return Column.from_entries(
            values.dictionary, column.rows[is_valid], as_ints(values.indices), len(rows)
        ).sorted()

    return Records(
        entity_type,
        pa.array([f"{(2**128 // len(rows)) * row:032x}" for row in range(len(rows))]),
        Sets(as_ints(pc.index_in(rows["source"], pa.array(table.sources)))),
        {name: cleaned(each) for name, each in entity_type.attributes.items()},
        {},
    )


def resolve_in_process(
    table: Labelled, fit: Fit | None = None, verdicts: Verdicts | None = None
) -> Resolved:
    """`verdicts` only teach the fit. They bind no records, as judgements would."""
    records = records_of(table)
    keys = table.records["record_id"].combine_chunks().sort()
    matcher = records.entity_type.matchers[MATCHER]
    population = Population.of(records, matcher, fit and fit.frequencies)
    survey = WholeSurvey(population)
    fit = fit or survey.make_fit(_labels(population, keys, verdicts or {}))
    candidates, _ = find_candidates(population.roster, survey.keys, fit)
    scorer = Scorer(population, fit.model, Known.nothing(len(population.features)))
    rows = LearnedRows(scorer, scorer.score(candidates)[0], shard=0)
    scores = tables.stack(tables.SCORES, rows)
    clusters = resolve(
        records,
        records.entity_type.resolvers["final"],
        {MATCHER: as_ballot(records, matcher, scores)},
        load_judgements(records, tables.JUDGEMENTS.empty_table()),
        [],
    ).clusters
    for name, side in zip(("left", "right"), records.ends_of(scores), strict=True):
        scores = scores.append_column(f"{name}_key", keys.take(side))
    return Resolved(fit, scores, pa.table({"record_id": keys, "cluster_id": clusters}))


def _labels(
    population: Population, keys: pa.Array, verdicts: Verdicts
) -> Labels | None:
    if not verdicts:
        return None
    left, right = (
        population.profiles.numbers[as_ints(pc.index_in(pa.array(side), keys))]
        for side in zip(*verdicts, strict=True)
    )
    return Labels.of(population, left, right, np.array(list(verdicts.values())))


def _entity_type(table: Labelled) -> EntityType:
    attributes = {}
    for name, given in table.attributes.items():
        options = {"type": given} if isinstance(given, str) else given
        defaults = {"unique": False, "match": True, "exclude": (), "allow": ()}
        has_edges = TYPES[options["type"]].has_edges
        attributes[name] = Attribute(name, has_edges=has_edges, **defaults | options)
    sources = tuple(table.sources)
    matcher = LearnedMatcher(
        MATCHER, sources, sources, 0.5, "learned", tuple(attributes), ()
    )
    return EntityType(
        table.name,
        attributes,
        {name: Source(name, name in table.duplicate_free, False) for name in sources},
        {MATCHER: matcher},
        {"final": Resolver("final", "consensus", {MATCHER: None}, {MATCHER: None})},
        "final",
        None,
    )
