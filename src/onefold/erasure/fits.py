"""Taking from a stored fit the hashes that none of today's records has.

No score reads them, so none changes. A new fit would be as clean, but could regroup records.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from onefold.engines.seam import Rows
from onefold.inspection.scoring import workload_of
from onefold.inspection.warehouse import Warehouse
from onefold.matchers.learned.features import Feature
from onefold.matchers.learned.frequencies import Frequencies, count_forms
from onefold.matchers.learned.population import Population
from onefold.records import Records
from onefold.settings import LearnedMatcher, Settings
from onefold.shards import tallies
from onefold.stages.inputs import Workload
from onefold.stages.learned import fit_rows
from onefold.stages.pipeline import in_pipelines, stored_scores

TABLES = "int_onefold__stored_fit", "int_onefold__matching"


def forget_absent_values(warehouse: Warehouse, settings: Settings) -> None:
    for entity_type in settings.entity_types.values():
        workload = workload_of(warehouse, entity_type)
        for matcher in entity_type.matchers.values():
            if matcher.kind == "learned":
                rows = list(_rows_for_today(workload, matcher, workload.rows("fits")))
                _replace_rows(warehouse, entity_type.name, matcher.name, rows)


def _rows_for_today(
    workload: Workload, matcher: LearnedMatcher, fits: Rows
) -> Iterator[pa.Table]:
    stored = fit_rows.read_fit(fits, workload.entity_type, matcher)
    if not isinstance(stored, fit_rows.StoredFit):
        return
    holders = tallies.added(fit_rows.read_holders(fits, matcher).collect())
    fitted = fit_rows.with_holders(stored.fit, holders)
    population = Population.of(_records_seen_by(workload, matcher), matcher, fitted)

    # The number of witnesses has a meaning, so a present one stands in for an absent one.
    witnesses = stored.fit.witnesses
    present = witnesses[np.isin(witnesses, population.hashes)]
    if len(present):
        present = present[
            np.searchsorted(present, witnesses).clip(max=len(present) - 1)
        ]
    frequencies = {each.name: _with_present_words(each) for each in population.features}
    fit = replace(stored.fit, witnesses=present, frequencies=frequencies)
    yield fit_rows.as_row(population, replace(stored, fit=fit))
    held = {
        each.name: each.frequencies.holders.among(
            count_forms(each.comparison, each.column).hashes
        )
        for each in population.features
    }
    yield from fit_rows.holder_rows(workload.entity_type, matcher, held)


def _with_present_words(feature: Feature) -> Frequencies:
    vocabulary = feature.frequencies.vocabulary
    present = feature.comparison.free_words.count_holders().hashes
    words = replace(vocabulary.words, holders=vocabulary.words.holders.among(present))
    return replace(feature.frequencies, vocabulary=replace(vocabulary, words=words))


def _records_seen_by(workload: Workload, matcher: LearnedMatcher) -> Records:
    reader = workload.reader(matcher.attributes)
    parts = in_pipelines(
        lambda shard, pipeline, _: [(shard, pipeline.seen_by(matcher))],
        workload,
        stored_scores(workload) if matcher.through else {},
        matcher.attributes,
    ).collect()
    whole = Records.merge(parts or [reader.load(reader.schema.empty_table())])
    return whole.with_only(matcher.attributes)


def _replace_rows(
    warehouse: Warehouse, entity_type: str, matcher: str, rows: list[pa.Table]
) -> None:
    connection = warehouse.connection
    connection.begin()
    for table in (warehouse.relations[name] for name in TABLES):
        connection.execute(
            f"delete from {table} "
            "where entity_type = ? and matcher = ? and format_version is not null",
            [entity_type, matcher],
        )
        for part in rows:
            connection.register("onefold_rows", part)
            connection.execute(f"insert into {table} by name from onefold_rows")
    connection.commit()
