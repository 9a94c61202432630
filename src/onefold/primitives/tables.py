"""Making Arrow tables."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from onefold.primitives.sets import Sets

TEXTS, NUMBERS, INTEGERS = map(pa.list_, (pa.string(), pa.float64(), pa.int64()))


def table_of(schema: pa.Schema, size: int, /, **columns: object) -> pa.Table:
    """A table from arrays and constants. Columns that are left out are null."""

    def as_array(field: pa.Field) -> pa.Array:
        given = columns.get(field.name)
        if given is None:
            return pa.nulls(size, field.type)
        if isinstance(given, str | int | float):
            return pa.repeat(pa.scalar(given, field.type), size)
        return given

    return pa.table([as_array(field) for field in schema], schema=schema)


def stack(schema: pa.Schema, tables: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables([schema.empty_table(), *tables])


def matrix_as_lists(values: NDArray[Any]) -> pa.Array:
    offsets = np.arange(len(values) + 1, dtype=np.int32) * values.shape[1]
    return pa.ListArray.from_arrays(offsets, values.ravel())


def sets_as_lists(sets: Sets) -> pa.Array:
    return pa.ListArray.from_arrays(sets.offsets.astype(np.int32), sets.codes)


def lists_as_sets(lists: pa.ChunkedArray) -> Sets:
    whole = lists.combine_chunks()
    offsets = np.asarray(whole.offsets, np.int64)
    return Sets(np.asarray(whole.flatten()), offsets - offsets[0])
