"""Observations to cleaned records."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import cleaning
from onefold.limits import require_within_limits
from onefold.primitives.arrays import (
    Ints,
    as_ints,
    as_mask,
    join_ints,
    offsets_of,
    order_by,
)
from onefold.primitives.parallel import in_parallel
from onefold.primitives.strings import Strings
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
    ways = [(each.attributes, sorted(each.fuzzy_attributes)) for each in entity_types]
    observations = inputs.rows("observations").with_digest(
        key, ["observation_id", "reported_by"], digest(ways, code_digest())
    )
    previous = earlier.result_with(engine, schema)
    new = (
        observations.where_not_among(key, previous.select(key))
        if previous
        else observations
    )
    total = new.count()
    log.info("Cleaning %d new or changed records.", total)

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


@dataclass(frozen=True)
class _Values:
    """One attribute's values in a partition, each with the row that it is on."""

    attribute: Attribute
    rows: Ints
    written: Strings
    cleaned: cleaning.Cleaned

    @classmethod
    def of(cls, attribute: Attribute, records: pa.RecordBatch) -> "_Values":
        require_within_limits(attribute, records)
        rows, column = np.arange(len(records)), records[attribute.name]
        if pa.types.is_list(column.type):
            rows, column = as_ints(pc.list_parent_indices(column)), column.flatten()
        rows, written = rows[as_mask(column.is_valid())], column.drop_null()
        encoded = written.dictionary_encode()
        cleaned = cleaning.clean(attribute, encoded.dictionary)
        return cls(
            attribute, rows, cleaning.as_text(written), cleaned.take(encoded.indices)
        )

    def accepted(self, values: Strings, size: int) -> pa.Array:
        is_accepted = as_mask(self.cleaned.values.is_valid())
        return _lists(self.rows[is_accepted], values.filter(is_accepted), size)

    def rejections(self) -> tuple[Ints, pa.Array]:
        is_rejected = as_mask(self.cleaned.reasons.is_valid())
        fields = [
            pa.repeat(self.attribute.name, is_rejected.sum()),
            self.written.filter(is_rejected),
            self.cleaned.reasons.filter(is_rejected),
        ]
        rejections = pa.StructArray.from_arrays(fields, type=tables.REJECTION)
        return self.rows[is_rejected], rejections


def _clean_partition(
    entity_type: EntityType, partition: pa.RecordBatch, schema: pa.Schema
) -> pa.Table:
    is_own = pc.equal(partition["entity_type"], entity_type.name)
    rows = partition if is_own.false_count == 0 else partition.filter(is_own)
    size = len(rows)
    columns = {name: rows[name] for name in tables.RECORD_COLUMNS}
    rejected_rows, rejections = [], []
    for values in in_parallel(
        lambda attribute: _Values.of(attribute, rows),
        entity_type.attributes.values(),
    ):
        name = values.attribute.name
        columns[tables.cleaned_column(name)] = values.accepted(
            values.cleaned.values, size
        )
        if name in entity_type.fuzzy_attributes:
            columns[tables.written_column(name)] = values.accepted(values.written, size)
        places, reasons = values.rejections()
        rejected_rows.append(places)
        rejections.append(reasons)
    owners = join_ints(rejected_rows)
    in_row_order = pa.concat_arrays(rejections).take(order_by(owners))
    columns["rejections"] = _lists(owners, in_row_order, size)
    return tables.table_of(schema, size, **columns)


def _lists(owners: Ints, values: pa.Array, size: int) -> pa.Array:
    offsets = offsets_of(np.bincount(owners, minlength=size))
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values)
