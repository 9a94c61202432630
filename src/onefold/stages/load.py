"""Cleaned records and the user's pairs, as the later stages read them."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import engine, record_ids
from onefold.links import Links
from onefold.primitives.arrays import NONE, as_ints, as_mask
from onefold.primitives.column import Column
from onefold.primitives.parallel import in_parallel
from onefold.primitives.strings import as_python, is_among, only_where
from onefold.records import Records
from onefold.resolvers.judgements import Judgements
from onefold.settings import EntityType, ExternalMatcher
from onefold.stages.tables import cleaned_column, written_column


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
    stored = [
        "record_id",
        "source_name",
        *map(cleaned_column, names),
        *map(written_column, fuzzy),
    ]
    columns = dict(
        zip(
            stored,
            engine.read(cleaned_records, entity_type.name, stored).columns,
            strict=True,
        )
    )
    filtered = engine.read(
        filtered_identifiers, entity_type.name, ["identifier_type", "identifier_value"]
    )

    def encoded(name: str) -> list[Column]:
        """The attribute's stored columns, which are let go of at once."""
        hubs = filtered.filter(pc.field("identifier_type") == name)["identifier_value"]
        lists = [columns.pop(cleaned_column(name))]
        if name in fuzzy:
            lists.append(columns.pop(written_column(name)))
        if len(hubs):
            lists = _without(
                hubs.combine_chunks(), [each.combine_chunks() for each in lists]
            )
        return [Column.from_lists(each).sorted() for each in lists]

    by_name = dict(zip(names, in_parallel(encoded, names), strict=True))
    ids = columns["record_id"].combine_chunks()
    sources = pa.array(list(entity_type.sources))
    source_numbers = as_ints(pc.index_in(columns["source_name"], sources))
    takes_part = ~is_among(sources, event_sources)[source_numbers]
    for name in identifiers if event_sources else ():
        takes_part |= by_name[name][0].is_present
    order = record_ids.sort_order(ids)
    order = order[takes_part[order]]

    def in_order(name: str) -> list[Column]:
        return [column.take(order) for column in by_name.pop(name)]

    ordered = dict(zip(attributes, in_parallel(in_order, attributes), strict=True))
    pa.default_memory_pool().release_unused()
    return Records(
        entity_type,
        ids.take(order),
        source_numbers[order],
        cleaned={name: ordered[name][0] for name in attributes},
        written={name: ordered[name][1] for name in fuzzy},
    )


def _without(hubs: pa.Array, lists: list[pa.Array]) -> list[pa.Array]:
    """Lists of equal shape, with nulls where the first has one of the hubs."""
    is_kept = ~is_among(lists[0].flatten(), hubs)
    return [
        pa.ListArray.from_arrays(each.offsets, only_where(each.flatten(), is_kept))
        for each in lists
    ]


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
