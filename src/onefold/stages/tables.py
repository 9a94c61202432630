"""The tables that the stages hand to each other."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from onefold.links import Links
from onefold.primitives.arrays import NONE, PAIR_BITS
from onefold.records import Records
from onefold.settings import Matcher, Settings

TEXTS, NUMBERS, INTEGERS = map(pa.list_, (pa.string(), pa.float64(), pa.int64()))
REJECTION = pa.struct(
    {"attribute": pa.string(), "value": pa.string(), "reason": pa.string()}
)
RECORD_COLUMNS = {
    "entity_type": pa.string(),
    "source_name": pa.string(),
    "record_key": pa.string(),
    "record_id": pa.string(),
    "reported_by": TEXTS,
    "cleaning_digest": pa.int64(),
}

ALLOWED_IDENTIFIERS = pa.schema(
    {
        "entity_type": pa.string(),
        "identifier_type": pa.string(),
        "identifier_value": pa.string(),
    }
)
CELL = pa.struct(
    {
        "context": pa.string(),
        "level": pa.string(),
        "agrees": pa.bool_(),
        "m": pa.float64(),
        "u": pa.float64(),
        "bits": pa.float64(),
    }
)
FITTED_ATTRIBUTE = pa.struct(
    {
        "name": pa.string(),
        "parents": TEXTS,
        "counted_with": TEXTS,
        "finding": pa.string(),
        "is_identifying": pa.bool_(),
        "is_personal": pa.bool_(),
        "shares": NUMBERS,
        "chance_by_band": NUMBERS,
        "taught_bits": NUMBERS,
        "cells": pa.list_(CELL),
    }
)
COUNTS = pa.struct({"hashes": INTEGERS, "counts": INTEGERS})
RARITY = pa.struct({"text_count": pa.int64(), "holders": COUNTS})
FREQUENCIES = pa.struct(
    {
        "name": pa.string(),
        "variety": pa.int64(),
        "filled": pa.int64(),
        "trigrams": RARITY,
        "words": RARITY,
    }
)
BLOCKING_KEY = pa.struct(
    {
        "parts": TEXTS,
        "is_used": pa.bool_(),
        "pair_count": pa.int64(),
        "new_pair_count": pa.int64(),
        "capped_block_count": pa.int64(),
        "largest_block_size": pa.int64(),
        "largest_block_record_id": pa.string(),
    }
)
FITS = pa.schema(
    {
        "entity_type": pa.string(),
        "matcher": pa.string(),
        "format_version": pa.int64(),
        "settings_digest": pa.string(),
        "fitted_at": pa.timestamp("us"),
        "is_fitted": pa.bool_(),
        "decision_bits": pa.float64(),
        "lookalike_odds": NUMBERS,
        "match_odds": NUMBERS,
        "attributes": pa.list_(FITTED_ATTRIBUTE),
        "frequencies": pa.list_(FREQUENCIES),
        "blocking_keys": pa.list_(BLOCKING_KEY),
        "largest_block": pa.int64(),
        "witnesses": INTEGERS,
    }
)
# A fit's holders of values grow with the data, so they have rows of their own.
HOLDERS = pa.schema(
    {
        "entity_type": pa.string(),
        "matcher": pa.string(),
        "format_version": pa.int64(),
        "counted_attribute": pa.string(),
        "holders": COUNTS,
    }
)
SCORES = pa.schema(
    {
        "entity_type": pa.string(),
        "matcher": pa.string(),
        "left_id": pa.string(),
        "right_id": pa.string(),
        "score": pa.float64(),
        "star": pa.int64(),
        "weight_bits": pa.float64(),
        "decision": pa.string(),
        "levels": pa.string(),
        "is_possibly_related": pa.bool_(),
        "is_contradicted": pa.bool_(),
        "margin_bits": pa.float64(),
        "confidence": pa.float64(),
        "cells": pa.list_(pa.int8()),
        "attribute_bits": pa.list_(pa.float32()),
        "prior_bits": pa.float64(),
        "relatives_bits": pa.float64(),
        "rivals_bits": pa.float64(),
    }
)
KNOWN = pa.schema(
    {
        "entity_type": pa.string(),
        "matcher": pa.string(),
        "basis": pa.string(),
        "kept": INTEGERS,
        "cases": pa.list_(pa.int16()),
        "dismissed": INTEGERS,
    }
)
# A model returns one table, so this one has rows of several kinds.
MATCHING = pa.unify_schemas([SCORES, FITS, HOLDERS, KNOWN])
PAIRS = pa.schema({"left_id": pa.string(), "right_id": pa.string()})
JUDGEMENTS = pa.schema([*PAIRS, ("verdict", pa.string()), ("description", pa.string())])
LABELS = pa.schema({"record_id": pa.string(), "true_entity": pa.string()})
MEMBERSHIPS = pa.schema({"record_id": pa.string(), "cluster_id": pa.string()})
TERM = pa.struct(
    {
        "attribute": pa.string(),
        "level": pa.string(),
        "score": pa.float64(),
        "weight": pa.float64(),
        "bits": pa.float64(),
    }
)
COMPARISONS = pa.schema(
    {
        "entity_type": pa.string(),
        "matcher": pa.string(),
        "left_id": pa.string(),
        "right_id": pa.string(),
        "score": pa.float64(),
        "is_match": pa.bool_(),
        "obstacle": pa.string(),
        "weight_bits": pa.float64(),
        "decision": pa.string(),
        "evidence": pa.list_(TERM),
    }
)
CLUSTERS = pa.schema(
    {
        "entity_type": pa.string(),
        "resolver": pa.string(),
        "is_final": pa.bool_(),
        "record_id": pa.string(),
        "cluster_id": pa.string(),
        "is_provisional": pa.bool_(),
    }
)
EVALUATION = pa.schema(
    {
        "entity_type": pa.string(),
        "resolver": pa.string(),
        "truth": pa.string(),
        "threshold": pa.float64(),
        "example_count": pa.int64(),
        **{
            f"{measure}_{figure}": pa.float64()
            for measure in ("pairwise", "b_cubed")
            for figure in ("precision", "recall", "f1")
        },
    }
)


def scores_with(*names: str) -> pa.Schema:
    return pa.schema([*PAIRS, *map(SCORES.field, names)])


def cleaned_column(attribute: str) -> str:
    return f"cleaned__{attribute}"


def written_column(attribute: str) -> str:
    return f"written__{attribute}"


def cleaned_records(settings: Settings) -> pa.Schema:
    columns = {**RECORD_COLUMNS, "rejections": pa.list_(REJECTION)}
    for entity_type in settings.entity_types.values():
        for name in entity_type.attributes:
            columns[cleaned_column(name)] = TEXTS
        for name in sorted(entity_type.written_attributes):
            columns[written_column(name)] = TEXTS
    return pa.schema(columns)


def table_of(schema: pa.Schema, size: int, /, **columns: object) -> pa.Table:
    """A table from arrays and constants. Columns that are left out are null."""

    def as_array(field: pa.Field) -> pa.Array:
        given = columns.get(field.name)
        if given is None:
            return pa.nulls(size, field.type)
        if isinstance(given, str | int):
            return pa.repeat(pa.scalar(given, field.type), size)
        return given

    return pa.table([as_array(field) for field in schema], schema=schema)


def widened(table: pa.Table, schema: pa.Schema) -> pa.Table:
    return table_of(
        schema, len(table), **dict(zip(table.column_names, table.columns, strict=True))
    )


def scores_of(
    records: Records, matcher: Matcher, links: Links, shard: int, **evidence: object
) -> pa.Table:
    return table_of(
        SCORES,
        len(links),
        entity_type=records.entity_type.name,
        matcher=matcher.name,
        left_id=records.ids.take(links.left),
        right_id=records.ids.take(links.right),
        score=links.score,
        star=pa.array(links.star + (shard << PAIR_BITS), mask=links.star == NONE),
        **evidence,
    )


def as_lists(values: NDArray[Any]) -> pa.Array:
    """A list for each row of a matrix."""
    offsets = np.arange(len(values) + 1, dtype=np.int32) * values.shape[1]
    return pa.ListArray.from_arrays(offsets, values.ravel())


def stack(schema: pa.Schema, tables: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables([schema.empty_table(), *tables])
