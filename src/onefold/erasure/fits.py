"""Taking from a stored fit the hashes that none of today's records has.

No score reads them, so none changes. A new fit would be as clean, but could regroup records.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from onefold.attributes import comparison_of
from onefold.inspection.scoring import inputs_of
from onefold.inspection.warehouse import Warehouse
from onefold.matchers.learned.model import storage
from onefold.matchers.learned.model.parameters import Fit
from onefold.matchers.learned.scores.scoring import Scorer
from onefold.matchers.learned.values.frequencies import Statistics, forms_of
from onefold.matchers.learned.values.profiles import Profiles
from onefold.records.tables import CLEANED, distinct_values, pooled
from onefold.settings import LearnedMatcher, Settings
from onefold.stages.inputs import TypeInputs

TABLES = "int_onefold__stored_fit", "int_onefold__matching"


def forget_absent_values(warehouse: Warehouse, settings: Settings) -> None:
    for entity_type in settings.entity_types.values():
        inputs = inputs_of(warehouse, entity_type)
        for matcher in entity_type.matchers.values():
            if matcher.kind == "learned":
                rows = _rows_for_today(inputs, matcher)
                _replace_rows(warehouse, entity_type.name, matcher.name, rows)


def _rows_for_today(inputs: TypeInputs, matcher: LearnedMatcher) -> pa.Table | None:
    entity_type = inputs.entity_type
    rows = inputs.table("fits").where(matcher=matcher.name)
    fit = storage.read_fit(rows, entity_type.title_of(matcher))
    if not isinstance(fit, Fit):
        return None
    records = inputs.records(matcher.attributes)
    if matcher.through:
        records = pooled(
            records, inputs.table("clusters").where(resolver=matcher.through)
        )
    profiles = Profiles.of(records, entity_type, matcher, keys=())

    # The length of the sample has a meaning, so a present profile stands in for an absent one.
    seen = fit.lowest_profiles
    present = seen[np.isin(seen, profiles.lowest(profiles.total))]
    if len(present):
        present = present[np.searchsorted(present, seen).clip(max=len(present) - 1)]
    statistics = {
        name: _with_present_words(profiles, name, each)
        for name, each in fit.statistics.items()
    }
    fit = replace(fit, lowest_profiles=present, statistics=statistics)
    frequencies = storage.read_frequencies(rows).query(
        "select * from this semi join forms using (attribute_number, form)",
        forms=forms_of(profiles),
    )
    stored = storage.as_rows(fit, Scorer(entity_type, fit).features, frequencies)
    return inputs.named(stored, matcher=matcher.name).to_arrow()


def _with_present_words(
    profiles: Profiles, name: str, statistics: Statistics
) -> Statistics:
    values = distinct_values(profiles.records, CLEANED + name).to_arrow()["value"]
    comparison = comparison_of(profiles.entity_type.attributes[name])(
        values.combine_chunks()
    )
    counts = statistics.words.counts.among(comparison.free_words.count_rows().hashes)
    return replace(statistics, words=replace(statistics.words, counts=counts))


def _replace_rows(
    warehouse: Warehouse, entity_type: str, matcher: str, rows: pa.Table | None
) -> None:
    connection = warehouse.connection
    connection.begin()
    for table in (warehouse.relations[name] for name in TABLES):
        connection.execute(
            f"delete from {table} "
            "where entity_type = ? and matcher = ? and format_version is not null",
            [entity_type, matcher],
        )
        if rows is not None:
            connection.register("onefold_rows", rows)
            connection.execute(f"insert into {table} by name from onefold_rows")
    connection.commit()
