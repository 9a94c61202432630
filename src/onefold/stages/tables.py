"""The tables that the stages hand to each other."""

from collections.abc import Iterable

import pyarrow as pa

from onefold.settings import Settings

TEXTS, NUMBERS = pa.list_(pa.string()), pa.list_(pa.float64())
REJECTION = pa.struct(
    {"attribute": pa.string(), "value": pa.string(), "reason": pa.string()}
)
RECORD_COLUMNS = {
    "entity_type": pa.string(),
    "source_name": pa.string(),
    "record_key": pa.string(),
    "record_id": pa.string(),
    "reported_by": TEXTS,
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
        "m": pa.float64(),
        "u": pa.float64(),
        "bits": pa.float64(),
    }
)
FITTED_ATTRIBUTE = pa.struct(
    {
        "name": pa.string(),
        "anchors": TEXTS,
        "stranger_shares": NUMBERS,
        "kinship": NUMBERS,
        "alike": NUMBERS,
        "cells": pa.list_(CELL),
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
        "is_fitted": pa.bool_(),
        "decision_bits": pa.float64(),
        "related_odds": pa.float64(),
        "match_odds": NUMBERS,
        "attributes": pa.list_(FITTED_ATTRIBUTE),
        "blocking_keys": pa.list_(BLOCKING_KEY),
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


def cleaned_column(attribute: str) -> str:
    return f"cleaned__{attribute}"


def written_column(attribute: str) -> str:
    return f"written__{attribute}"


def cleaned_records(settings: Settings) -> pa.Schema:
    columns = {**RECORD_COLUMNS, "rejections": pa.list_(REJECTION)}
    for entity_type in settings.entity_types.values():
        for name in entity_type.attributes:
            columns[cleaned_column(name)] = TEXTS
        for name in sorted(entity_type.fuzzy_attributes):
            columns[written_column(name)] = TEXTS
    return pa.schema(columns)


def table_of(schema: pa.Schema, size: int, /, **columns: object) -> pa.Table:
    """A table from arrays and constants. Columns that are left out are null."""

    def as_array(field: pa.Field) -> pa.Array:
        given = columns.get(field.name)
        if given is None or isinstance(given, str | int):
            return pa.repeat(pa.scalar(given, field.type), size)
        return given

    return pa.table([as_array(field) for field in schema], schema=schema)


def stack(schema: pa.Schema, tables: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables([schema.empty_table(), *tables])
