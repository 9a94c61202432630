"""Settings and records for calling the library without dbt."""

import numpy as np
import pyarrow as pa

from onefold.primitives.arrays import NONE
from onefold.primitives.column import Column
from onefold.primitives.sets import Sets
from onefold.records import Records
from onefold.resolvers.constraints import SOLE, Constraints
from onefold.resolvers.votes import Votes
from onefold.settings import Attribute, EntityType, Source


def attribute(type, name="value", **options):
    plain = {
        "unique": False,
        "match": True,
        "has_edges": False,
        "exclude": (),
        "allow": (),
    }
    return Attribute(name, type, **plain | options)


def column(cells):
    """A column from cells that are each None, a string or a list of strings."""
    lists = [[cell] if isinstance(cell, str) else cell or [] for cell in cells]
    return Column.from_lists(pa.array(lists, pa.list_(pa.string())))


def records(cells, source_numbers, types=None):
    """Records from sources "a" and "b", with a list of cells for each attribute."""
    columns = {name: column(values) for name, values in cells.items()}
    attributes = {
        name: attribute((types or {}).get(name, "text"), name) for name in cells
    }
    sources = {name: Source(name, duplicate_free=False, events=False) for name in "ab"}
    entity_type = EntityType("thing", attributes, sources, {}, {}, "final", None)
    ids = pa.array([f"{number:06}" for number in range(len(source_numbers))])
    return Records(
        entity_type, ids, Sets(np.array(source_numbers, np.int64)), columns, columns
    )


def votes_of(margins):
    """Votes from {(left, right): margin}."""
    left, right = np.array(list(margins), np.int64).reshape(-1, 2).T
    margin, ones = np.array(list(margins.values()), float), np.ones(len(margins))
    return Votes(left, right, ones, np.full(len(ones), NONE), margin, ones, ones < 0)


def constraints_of(constraints, limit=SOLE):
    """Constraints from {(record, slot): value}."""
    rows = np.array(
        [(*key, value, limit) for key, value in constraints.items()], np.int64
    )
    return Constraints(*rows.reshape(-1, 4).T)


def as_groups(clusters):
    return {
        frozenset(np.flatnonzero(clusters == first).tolist()) for first in set(clusters)
    }
