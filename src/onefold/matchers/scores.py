"""The table of scored pairs that every matcher gives."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from onefold.matchers.links import Links
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, code_count
from onefold.primitives.tables import table_of
from onefold.records.ids import as_hashes

PAIRS = pa.schema({"left_id": pa.string(), "right_id": pa.string()})
LINKS = pa.schema([*PAIRS, ("score", pa.float64()), ("star", pa.int64())])
SCORES = pa.schema(
    {
        **dict(zip(LINKS.names, LINKS.types, strict=True)),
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
"""Beyond LINKS, these are the learned matcher's. Identifiers have a `margin_bits` too."""


def scores_with(*names: str) -> pa.Schema:
    return pa.schema([*PAIRS, *map(SCORES.field, names)])


def with_named_stars(ids: pa.Array, links: Links, salt: int = 0) -> Links:
    """A star's number becomes a hash of its records, which holds in any partition."""
    spokes = np.flatnonzero(links.star != NONE)
    centres, others = (
        as_hashes(ids.take(end[spokes])) for end in (links.left, links.right)
    )
    sums = np.zeros(code_count(links.star), np.int64)
    np.add.at(sums, links.star[spokes], hashes.combined(centres, others))
    return replace(links, star=np.append(hashes.combined(sums, salt), NONE)[links.star])


def as_table(
    schema: pa.Schema, ids: pa.Array, links: Links, **evidence: object
) -> pa.Table:
    return table_of(
        schema,
        len(links),
        left_id=ids.take(links.left),
        right_id=ids.take(links.right),
        score=links.score,
        star=pa.array(links.star, mask=links.star == NONE),
        **evidence,
    )
