"""Cleaned records to the learned matchers' fits."""

import pyarrow as pa

from onefold.matchers.learned import matcher as learned
from onefold.matchers.learned.fit import Fit
from onefold.matchers.learned.population import Population
from onefold.settings import EntityType, Settings
from onefold.stages import tables
from onefold.stages.fit_rows import Row, as_row
from onefold.stages.score import MatcherInputs


def fit_matchers(settings: Settings, inputs: MatcherInputs) -> pa.Table:
    return pa.Table.from_pylist(
        [row for each in settings.entity_types.values() for row in _fit(each, inputs)],
        tables.FITS,
    )


def _fit(entity_type: EntityType, inputs: MatcherInputs) -> list[Row]:
    """Only the matchers that a learned one comes after are scored here."""
    matchers = [m for m in entity_type.matchers.values() if m.kind == "learned"]
    if not matchers:
        return []
    fits: dict[str, Fit] = {}
    rows: list[Row] = []

    def fit_of(population: Population) -> Fit:
        name = population.matcher.name
        if name not in fits:
            fits[name] = learned.fit(population)
            rows.append(as_row(population, fits[name]))
        return fits[name]

    pipeline = inputs.pipeline(entity_type, fit_of)
    for matcher in matchers:
        if matcher.name not in fits:
            fit_of(Population.of(pipeline.seen_by(matcher), matcher))
    return rows
