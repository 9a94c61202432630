"""Observations to cleaned records."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.engines import Table
from onefold.primitives.arrays import Ints, as_mask, join_ints, offsets_of, order_by
from onefold.primitives.digests import code_digest, digest
from onefold.primitives.parallel import in_parallel
from onefold.primitives.tables import TEXTS, stack, table_of
from onefold.progress import log
from onefold.records import cleaning
from onefold.records.cleaning import CleanedColumn
from onefold.records.limits import require_within_limits
from onefold.records.tables import CLEANED, WRITTEN
from onefold.settings import Attribute, EntityType, Settings
from onefold.stages.inputs import Inputs
from onefold.stages.updates import Update

REJECTION = pa.struct(dict.fromkeys(("attribute", "value", "reason"), pa.string()))
RECORD_COLUMNS = {
    "entity_type": pa.string(),
    "source_name": pa.string(),
    "record_key": pa.string(),
    "record_id": pa.string(),
    "reported_by": TEXTS,
    "cleaning_digest": pa.int64(),
}
ALLOWED_IDENTIFIERS = pa.schema(
    dict.fromkeys(("entity_type", "identifier_type", "identifier_value"), pa.string())
)


def clean_records(inputs: Inputs) -> Table:
    """Only observations that the last build did not clean in the same way are cleaned."""
    engine, settings = inputs.engine, inputs.settings
    ways = [
        (each.attributes, sorted(each.written_attributes))
        for each in settings.entity_types.values()
    ]
    types = str(inputs.table("observations").where("false").to_arrow().schema)
    key = engine.digest(
        engine.literal(digest(ways, types, code_digest())),
        "observation_id, entity_type, source_name, record_key, reported_by",
    )
    observations = inputs.table("observations").query(
        f"select *, {key} as cleaning_digest from this"
    )
    last = inputs.last_result(_schema_of(settings))
    update = Update(last, observations.select("cleaning_digest"))
    if not update.is_whole:
        observations = observations.among("cleaning_digest", update.missing)
    log.info("Cleaning %d new or changed records.", update.missing.count())
    return update.result(cleaned(observations, settings))


def cleaned(observations: Table, settings: Settings) -> Table:
    entity_types, schema = list(settings.entity_types.values()), _schema_of(settings)
    attributes = sorted({name for each in entity_types for name in each.attributes})

    def clean(rows: pa.Table) -> Iterator[pa.Table]:
        for batch in rows.combine_chunks().to_batches():
            yield from (_clean_batch(each, batch, schema) for each in entity_types)

    names = [name for name in RECORD_COLUMNS if name in observations.columns]
    return observations.select(*names, *attributes).map(clean, schema)


def clean_allowed_identifiers(inputs: Inputs) -> Table:
    allowed = (
        table_of(
            ALLOWED_IDENTIFIERS,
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
    return inputs.engine.from_arrow(stack(ALLOWED_IDENTIFIERS, allowed))


def _schema_of(settings: Settings) -> pa.Schema:
    columns = {**RECORD_COLUMNS, "rejections": pa.list_(REJECTION)}
    for entity_type in settings.entity_types.values():
        columns |= {CLEANED + name: TEXTS for name in entity_type.attributes}
        columns |= {
            WRITTEN + name: TEXTS for name in sorted(entity_type.written_attributes)
        }
    return pa.schema(columns)


def _clean_batch(
    entity_type: EntityType, batch: pa.RecordBatch, schema: pa.Schema
) -> pa.Table:
    is_own = pc.equal(batch["entity_type"], entity_type.name)
    rows = batch if is_own.false_count == 0 else batch.filter(is_own)
    size, names = len(rows), list(entity_type.attributes)

    def clean(attribute: Attribute) -> CleanedColumn:
        require_within_limits(attribute, rows)
        return CleanedColumn.in_rows(attribute, rows)

    columns = {name: rows[name] for name in RECORD_COLUMNS if name in rows.column_names}
    rejected_rows, rejections = [], []
    for name, column in zip(
        names, in_parallel(clean, entity_type.attributes.values()), strict=True
    ):
        is_accepted = as_mask(column.cleaned.values.is_valid())[column.codes]
        owners, codes = column.rows[is_accepted], column.codes[is_accepted]
        columns[CLEANED + name] = _lists(
            owners, column.cleaned.values.take(codes), size
        )
        if name in entity_type.written_attributes:
            columns[WRITTEN + name] = _lists(owners, column.written.take(codes), size)
        rejected_rows.append(column.rows[~is_accepted])
        rejections.append(_rejections(name, column, column.codes[~is_accepted]))
    owners = join_ints(rejected_rows)
    in_row_order = pa.concat_arrays(rejections).take(order_by(owners))
    columns["rejections"] = _lists(owners, in_row_order, size)
    return table_of(schema, size, **columns)


def _rejections(name: str, column: CleanedColumn, codes: Ints) -> pa.Array:
    fields = (
        pa.repeat(name, len(codes)),
        column.written.take(codes),
        column.cleaned.reasons.take(codes),
    )
    return pa.StructArray.from_arrays(fields, type=REJECTION)


def _lists(owners: Ints, values: pa.Array, size: int) -> pa.Array:
    offsets = offsets_of(np.bincount(owners, minlength=size))
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values)
