"""From values as sources have them to values that can be compared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.attributes import type_of
from onefold.attributes.phone import regions_of
from onefold.attributes.typography import plain
from onefold.primitives.arrays import (
    Ints,
    Mask,
    as_ints,
    as_mask,
    encode,
    grouped,
    join_ints,
)
from onefold.primitives.strings import (
    Strings,
    is_among,
    lengths,
    matches,
    only_where,
)
from onefold.settings import Attribute


@dataclass(frozen=True)
class Cleaned:
    """For each input, either a cleaned value or the reason why it has none."""

    values: Strings
    reasons: Strings


@dataclass(frozen=True)
class CleanedColumn:
    """The non-null values of a column of scalars or arrays, each as its row and a code."""

    rows: Ints
    codes: Ints
    written: Strings
    """For each code, as is `cleaned`."""
    cleaned: Cleaned

    @classmethod
    def of(cls, attribute: Attribute, column: pa.Array) -> "CleanedColumn":
        rows = np.arange(len(column))
        if is_array(column.type):
            rows = np.repeat(rows, pc.list_value_length(column).fill_null(0))
            column = column.flatten()
        encoded = column.drop_null().dictionary_encode()
        values = encoded.dictionary
        rows = rows[as_mask(column.is_valid())]
        return cls(
            rows, as_ints(encoded.indices), as_text(values), clean(attribute, values)
        )

    @classmethod
    def in_rows(cls, attribute: Attribute, table: pa.RecordBatch) -> "CleanedColumn":
        """The attribute's column, where the rest of a row may say how to read it."""
        column = table[attribute.name]
        if attribute.region_attribute is None or len(table) == 0:
            return cls.of(attribute, column)
        regions = regions_of(_first_texts(table[attribute.region_attribute]))
        parts, code_count = [], 0
        for _, rows in grouped(encode(regions)):
            region = regions[rows[0]].as_py() or attribute.region
            part = cls.of(replace(attribute, region=region), column.take(rows))
            parts.append(
                replace(part, rows=rows[part.rows], codes=part.codes + code_count)
            )
            code_count += len(part.written)
        rows = join_ints(part.rows for part in parts)
        order = np.argsort(rows, kind="stable")
        return cls(
            rows[order],
            join_ints(part.codes for part in parts)[order],
            pa.concat_arrays([part.written for part in parts]),
            Cleaned(
                pa.concat_arrays([part.cleaned.values for part in parts]),
                pa.concat_arrays([part.cleaned.reasons for part in parts]),
            ),
        )


def _first_texts(column: pa.Array) -> Strings:
    if not is_array(column.type):
        return as_text(column)
    firsts = pc.list_slice(column, 0, 1).cast(pa.list_(pa.string()))
    return pc.binary_join(firsts, "")


def is_array(type: pa.DataType) -> bool:
    return isinstance(type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def clean(attribute: Attribute, written: pa.Array) -> Cleaned:
    """Clean distinct, non-null values of one attribute: text, numbers or times."""
    kind = type_of(_for_column(attribute, written.type))
    text = _prepared(attribute, as_text(written))
    sizes = lengths(text)
    is_too_long = sizes > (kind.longest or np.inf)
    if is_too_long.any():
        text = pc.if_else(is_too_long, "", text)
    lower = pc.ascii_lower(text) if kind.is_case_sensitive else text
    cleaned = kind.read(text)
    refusals = [
        ("blank", sizes == 0),
        ("too_long", is_too_long),
        ("placeholder", is_among(lower, kind.placeholders)),
        ("excluded", _is_listed(attribute, text, cleaned)),
        *kind.refusals(text, cleaned).items(),
        ("unreadable", lengths(cleaned) <= 0),
    ]
    reasons, masks = zip(*refusals, strict=True)
    first_reason = np.select(masks, range(len(reasons)), default=len(reasons))
    reason = pa.array([*reasons, None]).take(first_reason)
    return Cleaned(only_where(cleaned, as_mask(reason.is_null())), reason)


def clean_listed(attribute: Attribute, listed: Sequence[str]) -> Strings:
    """The cleaned form of values that the settings list."""
    text = _prepared(attribute, pa.array(listed, pa.string()))
    return type_of(attribute).read(text).drop_null()


def as_text(values: pa.Array) -> Strings:
    """Text, numbers or times as text. Times are given in UTC."""
    if pa.types.is_timestamp(values.type):
        values = values.cast(pa.timestamp("us"), safe=False)
    return pc.cast(values, pa.string())


def _for_column(attribute: Attribute, type: pa.DataType) -> Attribute:
    """Without an option that would misread how `as_text` spells this type."""
    if pa.types.is_temporal(type):
        return replace(attribute, format=None)
    if pa.types.is_floating(type) or pa.types.is_decimal(type):
        return replace(attribute, decimal_mark=None)
    return attribute


def _prepared(attribute: Attribute, written: Strings) -> Strings:
    return type_of(attribute).folded(plain(written))


def _is_listed(attribute: Attribute, text: Strings, cleaned: Strings) -> Mask:
    if not attribute.exclude:
        return np.zeros(len(text), np.bool_)
    whole = [value for value in attribute.exclude if "*" not in value]
    is_listed = is_among(cleaned, clean_listed(attribute, whole))
    wildcards = pa.array(set(attribute.exclude) - set(whole), pa.string())
    for wildcard in _prepared(attribute, wildcards).to_pylist():
        pattern = f"^{'.*'.join(map(re.escape, wildcard.split('*')))}$"
        is_listed |= matches(cleaned, pattern) | matches(text, pattern)
    return is_listed
