"""What a learned matcher knows of its pairs, as rows for the next build to read."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import engine
from onefold.matchers.learned.known import Known
from onefold.matchers.learned.population import Population
from onefold.primitives.arrays import slices
from onefold.stages import tables

PAIRS_PER_ROW = 500_000


def as_rows(known: Known, population: Population, basis: str) -> Iterator[pa.Table]:
    owner = {
        "entity_type": population.records.entity_type.name,
        "matcher": population.matcher.name,
        "basis": basis,
    }
    for part in slices(max(len(known.kept), len(known.dismissed)), PAIRS_PER_ROW):
        lists = {
            "kept": known.kept[part],
            "cases": known.cases[part].ravel(),
            "dismissed": known.dismissed[part],
        }
        yield pa.Table.from_pylist([owner | lists], tables.KNOWN)


def read_known(
    matching: "engine.Relation | None", population: Population, basis: str
) -> Known:
    """Nothing, unless the last build had the same basis."""
    rows, columns = tables.KNOWN.empty_table(), ("kept", "cases", "dismissed")
    if matching is not None:
        own = engine.where(matching, matcher=population.matcher.name, basis=basis)
        rows = engine.read(own, population.records.entity_type.name, columns)
    kept, cases, dismissed = (
        np.asarray(pc.list_flatten(rows[name])) for name in columns
    )
    return Known(kept, cases.reshape(-1, len(population.features)), dismissed)
