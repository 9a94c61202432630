"""Observations to cleaned records."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import cleaning
from onefold.cleaning import CleanedColumn
from onefold.limits import require_within_limits
from onefold.primitives.arrays import (
    Ints,
    as_mask,
    join_ints,
    offsets_of,
    order_by,
)
from onefold.primitives.parallel import in_parallel
from onefold.progress import log
from onefold.settings import Attribute, EntityType
from onefold.stages import tables
from onefold.stages.earlier import Earlier, code_digest, digest
from onefold.stages.inputs import Inputs

RECORDS_AT_ONCE = 1_000_000


def clean_records(inputs: Inputs, earlier: Earlier) -> Any:
    """Only observations that the last build did not clean in the same way are cleaned."""
    engine, entity_types = inputs.engine, list(inputs.settings.entity_types.values())
    schema, key = tables.cleaned_records(inputs.settings), "cleaning_digest"
    ways = [(each.attributes, sorted(each.written_attributes)) for each in entity_types]
    observations = inputs.rows("observations").with_digest(
        key,
        ["observation_id", "entity_type", "source_name", "record_key", "reported_by"],
        digest(ways, code_digest()),
    )
    previous = earlier.result_with(engine, schema)
    new = (
        observations.where_not_among(key, previous.select(key))
        if previous
        else observations
    )
    log.info("Cleaning %d new or changed records.", new.count())

    attributes = sorted({name for each in entity_types for name in each.attributes})
    parts = new.select(*tables.RECORD_COLUMNS, *attributes).parts(
        engine.shard_size or RECORDS_AT_ONCE
    )
    cleaned = parts.flat_map(
        lambda part: (
            _clean_partition(entity_type, batch, schema)
            for batch in part.combine_chunks().to_batches()
            for entity_type in entity_types
        )
    )
    rows = engine.rows(engine.relation(schema, cleaned))
    if previous:
        rows += previous.where_among(key, observations.select(key))
    return rows.relation


def clean_allowed_identifiers(inputs: Inputs) -> Any:
    schema = tables.ALLOWED_IDENTIFIERS
    allowed = (
        tables.table_of(
            schema,
            len(values),
            entity_type=entity_type.name,
            identifier_type=attribute.name,
            identifier_value=values,
        )
        for entity_type in inputs.settings.entity_types.values()
        for attribute in entity_type.attributes.values()
        if attribute.allow
        for values in [cleaning.clean_listed(attribute, attribute.allow).unique()]
    )
    return inputs.engine.result(schema, inputs.engine.parcels(*allowed))


def _clean_partition(
    entity_type: EntityType, partition: pa.RecordBatch, schema: pa.Schema
) -> pa.Table:
    is_own = pc.equal(partition["entity_type"], entity_type.name)
    rows = partition if is_own.false_count == 0 else partition.filter(is_own)
    size, names = len(rows), list(entity_type.attributes)

    def cleaned(attribute: Attribute) -> CleanedColumn:
        require_within_limits(attribute, rows)
        return CleanedColumn.in_rows(attribute, rows)

    columns = {name: rows[name] for name in tables.RECORD_COLUMNS}
    rejected_rows, rejections = [], []
    for name, column in zip(
        names, in_parallel(cleaned, entity_type.attributes.values()), strict=True
    ):
        is_accepted = as_mask(column.cleaned.values.is_valid())[column.codes]
        owners, codes = column.rows[is_accepted], column.codes[is_accepted]
        columns[tables.cleaned_column(name)] = _lists(
            owners, column.cleaned.values.take(codes), size
        )
        if name in entity_type.written_attributes:
            columns[tables.written_column(name)] = _lists(
                owners, column.written.take(codes), size
            )
        rejected_rows.append(column.rows[~is_accepted])
        rejections.append(_rejections(name, column, column.codes[~is_accepted]))
    owners = join_ints(rejected_rows)
    in_row_order = pa.concat_arrays(rejections).take(order_by(owners))
    columns["rejections"] = _lists(owners, in_row_order, size)
    return tables.table_of(schema, size, **columns)


def _rejections(name: str, column: CleanedColumn, codes: Ints) -> pa.Array:
    fields = (
        pa.repeat(name, len(codes)),
        column.written.take(codes),
        column.cleaned.reasons.take(codes),
    )
    return pa.StructArray.from_arrays(fields, type=tables.REJECTION)


def _lists(owners: Ints, values: pa.Array, size: int) -> pa.Array:
    offsets = offsets_of(np.bincount(owners, minlength=size))
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values)
