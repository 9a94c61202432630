"""The distinction check on one table, with no entity type behind it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
from pydantic import TypeAdapter

from onefold.errors import OnefoldError
from onefold.matchers import composite
from onefold.primitives.arrays import (
    NONE,
    Ints,
    as_ints,
    as_mask,
    distinct,
    distinct_pairs,
    encode_rows,
    first_of_each,
)
from onefold.primitives.column import Column
from onefold.primitives.graph import closure
from onefold.primitives.parallel import in_parallel
from onefold.primitives.sets import Sets
from onefold.records import Records
from onefold.records.cleaning import CleanedColumn, is_array
from onefold.settings import (
    Attribute,
    CompositeMatcher,
    EntityType,
    Source,
    TargetField,
)

Kind = Literal["string", "number", "datetime"]

SUSPECT = pa.struct(dict.fromkeys(("number", "cluster", "value"), pa.int64()))
OUTCOME = pa.struct(
    {
        "record_count": pa.int64(),
        "entity_count": pa.int64(),
        "anomaly_count": pa.int64(),
        "suspects": pa.list_(SUSPECT),
        "refusal": pa.string(),
    }
)
SOURCE = Source("table", duplicate_free=False, events=False)


@dataclass(frozen=True)
class Target:
    attribute: Attribute
    field: TargetField


@dataclass(frozen=True)
class Check:
    """Each target as it is for each kind of column, or why it cannot be of that kind."""

    targets: tuple[dict[Kind, Target | str], ...]
    distinction: dict[Kind, Attribute]
    composite_match_threshold: float
    max_block_pairs: int
    max_block_matches: int

    @classmethod
    def from_json(cls, text: str) -> "Check":
        return TypeAdapter(cls).validate_json(text)


def run_check(check: Check, table: pa.StructArray) -> pa.StructArray:
    """One OUTCOME, from a row number, a column for each target, and the distinction's.

    Its suspects are the rows of the non-compliant clusters, once for each value.
    """
    numbers, *columns = table.flatten()
    targets = list(map(_chosen, check.targets, columns))
    attributes = [
        *(t.attribute for t in targets),
        check.distinction[_kind(columns[-1])],
    ]
    readings = list(
        in_parallel(
            lambda pair: _Reading.of(*pair), zip(attributes, columns, strict=True)
        )
    )
    *fields, distinction = readings

    clusters = _resolve(check, targets, fields)
    is_comparable = np.ones(len(table), np.bool_)
    for target, reading in zip(targets, fields, strict=True):
        if target.field.match_type == "exact":
            is_comparable &= reading.cleaned.is_present
    combinations = encode_rows(*(r.given.signature[is_comparable] for r in readings))
    examples = first_of_each(combinations)

    rows, values = distinction.cleaned.owners, distinction.cleaned.codes
    by_value, _ = distinct_pairs(clusters[rows], values)
    is_anomaly = np.bincount(by_value, minlength=len(table)) > 1
    is_suspect = is_anomaly[clusters[rows]]
    rows, values = rows[is_suspect], values[is_suspect]
    suspects = pa.StructArray.from_arrays(
        [numbers.take(rows), clusters[rows], values], type=SUSPECT
    )
    counts = (
        len(examples),
        len(distinct(clusters[is_comparable][examples])),
        is_anomaly.sum(),
    )
    return pa.StructArray.from_arrays(
        [
            *(pa.array([count], pa.int64()) for count in counts),
            pa.ListArray.from_arrays([0, len(suspects)], suspects),
            pa.nulls(1, pa.string()),
        ],
        type=OUTCOME,
    )


@dataclass(frozen=True)
class _Reading:
    """A column's values as they are given, and which of those cleaning accepts."""

    given: Column
    accepted: pa.Array
    """The cleaned form of each distinct value, or null."""

    @classmethod
    def of(cls, attribute: Attribute, column: pa.Array) -> "_Reading":
        try:
            found = CleanedColumn.of(attribute, column)
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
            raise OnefoldError(
                f"Onefold: column '{attribute.name}' is not text, a number, a date or "
                "an array of those, so it cannot be compared. Cast it in the model."
            ) from None
        given = Column.from_entries(found.written, found.rows, found.codes, len(column))
        return cls(given, found.cleaned.values)

    @cached_property
    def cleaned(self) -> Column:
        encoded = self.accepted.dictionary_encode()
        return self._recoded(encoded.dictionary, as_ints(encoded.indices))

    @property
    def written(self) -> Column:
        is_kept = as_mask(self.accepted.is_valid())
        codes = np.where(is_kept, is_kept.cumsum() - 1, NONE)
        return self._recoded(self.given.values.filter(is_kept), codes)

    def _recoded(self, values: pa.Array, codes: Ints) -> Column:
        given = self.given
        return Column.from_entries(values, given.owners, codes[given.codes], len(given))


def _resolve(check: Check, targets: list[Target], readings: list[_Reading]) -> Ints:
    cleaned, written = {}, {}
    for target, reading in zip(targets, readings, strict=True):
        if target.field.match_type == "fuzzy":
            written[target.field.field_name] = reading.written
        else:
            cleaned[target.field.field_name] = reading.cleaned
    matcher = CompositeMatcher(
        name="composite",
        kind="composite",
        left=(SOURCE.name,),
        right=(SOURCE.name,),
        least_score=check.composite_match_threshold,
        target_fields=tuple(target.field for target in targets),
        max_block_pairs=check.max_block_pairs,
        max_block_matches=check.max_block_matches,
    )
    entity_type = EntityType(
        name="onefold.entity_resolution",
        attributes={target.attribute.name: target.attribute for target in targets},
        sources={SOURCE.name: SOURCE},
        matchers={matcher.name: matcher},
        resolvers={},
        final_resolver="",
        group_key=None,
    )
    size = len(readings[0].given)
    records = Records(
        entity_type, pa.nulls(size), Sets(np.zeros(size, np.int64)), cleaned, written
    )
    links = composite.match(records, matcher)
    return closure(size, links.left, links.right)


def _chosen(by_kind: dict[Kind, Target | str], column: pa.Array) -> Target:
    target = by_kind[_kind(column)]
    if isinstance(target, str):
        raise OnefoldError(target)
    return target


def _kind(column: pa.Array) -> Kind:
    type = column.type.value_type if is_array(column.type) else column.type
    if pa.types.is_date(type) or pa.types.is_timestamp(type):
        return "datetime"
    numeric = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal
    return "number" if any(is_it(type) for is_it in numeric) else "string"
