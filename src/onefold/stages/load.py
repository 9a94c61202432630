"""Cleaned records and the user's pairs, as the later stages read them."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import engine, record_ids
from onefold.arrays import NONE, Mask, as_ints, as_mask
from onefold.column import Column
from onefold.links import Links
from onefold.parallel import in_parallel
from onefold.records import Records
from onefold.resolvers.judgements import Judgements
from onefold.settings import EntityType, ExternalMatcher
from onefold.stages.tables import cleaned_column, written_column
from onefold.strings import as_python, is_among


def load_records(
    entity_type: EntityType,
    cleaned_records: engine.Relation,
    filtered_identifiers: engine.Relation,
    wanted: Collection[str],
) -> Records:
    """The records with the wanted attributes and the group key.

    Events with no identifier are left out.
    """
    attributes = sorted({*wanted, *filter(None, [entity_type.group_key])})
    event_sources = [s.name for s in entity_type.sources.values() if s.events]
    identifiers = [a.name for a in entity_type.attributes.values() if a.has_edges]
    names = sorted({*attributes, *(identifiers if event_sources else ())})
    fuzzy = sorted(entity_type.fuzzy_attributes & {*attributes})
    table = engine.read(
        cleaned_records,
        entity_type.name,
        [
            "record_id",
            "source_name",
            *map(cleaned_column, names),
            *map(written_column, fuzzy),
        ],
    )
    filtered = engine.read(
        filtered_identifiers, entity_type.name, ["identifier_type", "identifier_value"]
    )
    lists = {name: table[name].combine_chunks() for name in table.column_names}

    def is_unfiltered(name: str) -> Mask:
        hubs = filtered.filter(pc.field("identifier_type") == name)["identifier_value"]
        return ~is_among(lists[cleaned_column(name)].flatten(), hubs.combine_chunks())

    is_kept = {name: is_unfiltered(name) for name in names}
    takes_part = ~is_among(lists["source_name"], event_sources)
    for name in identifiers if event_sources else ():
        owners = as_ints(pc.list_parent_indices(lists[cleaned_column(name)]))
        takes_part[owners[is_kept[name]]] = True
    order = record_ids.sort_order(lists["record_id"])
    order = order[takes_part[order]]

    def column(name: str, stored_as: str) -> Column:
        values = lists[stored_as]
        kept = pc.if_else(is_kept[name], values.flatten(), pa.scalar(None, pa.string()))
        return Column.from_lists(
            pa.ListArray.from_arrays(values.offsets, kept).take(order)
        )

    sources = pa.array(list(entity_type.sources))
    cleaned = in_parallel(lambda name: column(name, cleaned_column(name)), attributes)
    written = in_parallel(lambda name: column(name, written_column(name)), fuzzy)
    return Records(
        entity_type,
        ids=lists["record_id"].take(order),
        source_numbers=as_ints(pc.index_in(lists["source_name"], sources))[order],
        cleaned=dict(zip(attributes, cleaned, strict=True)),
        written=dict(zip(fuzzy, written, strict=True)),
    )


def load_judgements(records: Records, stored: engine.Relation) -> Judgements:
    """Those whose two records exist. The others do no harm."""
    columns = "left_id", "right_id", "verdict", "description"
    table = engine.read(stored, records.entity_type.name, columns)
    left, right = records.ends_of(table)
    is_same = as_mask(pc.equal(table["verdict"], "same"))
    judgements = Judgements(left, right, is_same, as_python(table["description"]))
    return judgements[(left != NONE) & (right != NONE)]


def load_external_scores(
    records: Records, matcher: ExternalMatcher, stored: engine.Relation
) -> Links:
    """The pairs whose two records exist, as they were given."""
    columns = "matcher", "left_id", "right_id", "score"
    table = engine.read(stored, records.entity_type.name, columns)
    table = table.filter(pc.field("matcher") == matcher.name).drop_null()
    links = Links.between(*records.ends_of(table), np.asarray(table["score"]))
    return links[(links.left != NONE) & (links.right != NONE)]
