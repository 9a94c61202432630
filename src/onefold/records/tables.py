"""Tables of records in an engine: an id, a source, and an array for each attribute."""

from collections.abc import Collection, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.engines import Table
from onefold.primitives.arrays import offsets_of
from onefold.primitives.strings import is_among
from onefold.primitives.tables import TEXTS
from onefold.settings import EntityType

CLEANED, WRITTEN = "cleaned__", "written__"


def schema_of(entity_type: EntityType, attributes: Collection[str]) -> pa.Schema:
    """The group key comes with any attributes."""
    names = sorted({*attributes, *filter(None, [entity_type.group_key])})
    arrays = [CLEANED + name for name in names]
    arrays += [
        WRITTEN + name for name in names if name in entity_type.written_attributes
    ]
    return pa.schema(
        {"record_id": pa.string(), "source_name": pa.string()}
        | dict.fromkeys(arrays, TEXTS)
    )


def matchable(
    records: Table,
    entity_type: EntityType,
    attributes: Collection[str],
    filtered: pa.Table,
) -> Table:
    """Without the filtered identifiers, and without the events that have no other."""
    engine = records.engine
    events = entity_type.event_sources
    identifiers = [
        n for n, a in entity_type.attributes.items() if a.has_edges and events
    ]
    names = [*attributes, *identifiers, *filter(None, [entity_type.group_key])]
    schema = schema_of(entity_type, names)
    records = records.select(*schema.names)
    filtered = filtered.filter(
        pc.field("identifier_type").isin(pa.array(names, pa.string()))
    )
    if len(filtered):
        records = records.map(partial(_without, filtered), schema).cached()
    if events:
        reasons = [f"source_name not in ({', '.join(map(engine.literal, events))})"] + [
            f"{engine.array_size}({engine.quoted(CLEANED + name)}) > 0"
            for name in identifiers
        ]
        records = records.where(" or ".join(reasons))
    return records.select(*schema_of(entity_type, attributes).names)


def pooled(records: Table, memberships: Table) -> Table:
    """Each cluster as one record, with its members' sources and values."""
    arrays = (
        f", array_sort(array_distinct(flatten(array_agg({name})))) as {name}"
        for name in map(records.engine.quoted, records.columns[2:])
    )
    return records.query(
        f"""
        select
            memberships.cluster_id as record_id,
            array_distinct(array_agg(source_name)) as source_name{"".join(arrays)}
        from this join memberships on this.record_id = memberships.record_id
        group by memberships.cluster_id
        """,
        memberships=memberships,
    )


def between_clusters(pairs: Table, memberships: Table) -> Table:
    """The pairs, with each record's cluster in its place."""
    others = "".join(
        f", this.{name}"
        for name in pairs.columns
        if name not in ("left_id", "right_id")
    )
    return pairs.query(
        f"""
        select
            coalesce(lefts.cluster_id, this.left_id) as left_id,
            coalesce(rights.cluster_id, this.right_id) as right_id{others}
        from this
        left join memberships as lefts on this.left_id = lefts.record_id
        left join memberships as rights on this.right_id = rights.record_id
        """,
        memberships=memberships,
    )


def distinct_values(records: Table, column: str) -> Table:
    exploded = f"{records.engine.explode}({records.engine.quoted(column)})"
    return records.query(
        f"select distinct value from (select {exploded} as value from this)"
    )


def _without(filtered: pa.Table, records: pa.Table) -> Iterator[pa.Table]:
    columns = dict(zip(records.column_names, records.columns, strict=True))
    for name in filtered["identifier_type"].unique().to_pylist():
        values = filtered.filter(pc.field("identifier_type") == name)[
            "identifier_value"
        ]
        is_kept = ~is_among(
            pc.list_flatten(columns[CLEANED + name]), values.combine_chunks()
        )
        lengths = pc.list_value_length(columns[CLEANED + name]).to_numpy()
        offsets = offsets_of(is_kept)[offsets_of(lengths)].astype(np.int32)
        for column in columns.keys() & {CLEANED + name, WRITTEN + name}:
            kept = pc.list_flatten(columns[column]).filter(is_kept).combine_chunks()
            columns[column] = pa.ListArray.from_arrays(offsets, kept)
    yield pa.table(columns)
