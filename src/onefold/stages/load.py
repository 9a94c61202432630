"""Cleaned records and the user's pairs, as the later stages read them."""

from collections.abc import Collection
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import record_ids
from onefold.limits import require_loadable
from onefold.links import Links
from onefold.primitives.arrays import NONE, as_ints, as_mask
from onefold.primitives.column import Column
from onefold.primitives.parallel import in_parallel
from onefold.primitives.sets import Sets
from onefold.primitives.strings import as_python, is_among, only_where
from onefold.records import Records
from onefold.resolvers.judgements import Judgements
from onefold.settings import EntityType
from onefold.stages.tables import TEXTS, cleaned_column, written_column


class RecordReader:
    """Loads records with the wanted attributes and the group key.

    Filtered identifiers are left out, and so are events with no identifier.
    """

    def __init__(
        self, entity_type: EntityType, wanted: Collection[str], filtered: pa.Table
    ) -> None:
        self._entity_type, self._filtered = entity_type, filtered
        self._attributes = sorted({*wanted, *filter(None, [entity_type.group_key])})
        self._written = sorted(entity_type.written_attributes & {*self._attributes})
        self._event_sources = [s.name for s in entity_type.sources.values() if s.events]
        self._identifiers = [
            each.name
            for each in entity_type.attributes.values()
            if each.has_edges and self._event_sources
        ]
        self._names = sorted({*self._attributes, *self._identifiers})
        lists = [*map(cleaned_column, self._names), *map(written_column, self._written)]
        self.schema = pa.schema(
            {"record_id": pa.string(), "source_name": pa.string()}
            | dict.fromkeys(lists, TEXTS)
        )

    def load(self, table: pa.Table) -> Records:
        encoded = in_parallel(partial(self._encoded, table), self._names)
        by_name = dict(zip(self._names, encoded, strict=True))
        ids = table["record_id"].combine_chunks()
        sources = pa.array(list(self._entity_type.sources))
        source_numbers = as_ints(pc.index_in(table["source_name"], sources))
        takes_part = ~is_among(sources, self._event_sources)[source_numbers]
        for name in self._identifiers:
            takes_part |= by_name[name][0].is_present
        order = record_ids.sort_order(ids)
        order = order[takes_part[order]]

        def in_order(name: str) -> list[Column]:
            columns = [column.take(order) for column in by_name.pop(name)]
            return columns if takes_part.all() else [each.trimmed() for each in columns]

        ordered = dict(
            zip(self._attributes, in_parallel(in_order, self._attributes), strict=True)
        )
        return Records(
            self._entity_type,
            ids.take(order),
            Sets(source_numbers[order]),
            cleaned={name: ordered[name][0] for name in self._attributes},
            written={name: ordered[name][1] for name in self._written},
        )

    def _encoded(self, table: pa.Table, name: str) -> list[Column]:
        """The attribute as cleaned, and as written if that is wanted."""
        hubs = self._filtered.filter(pc.field("identifier_type") == name)[
            "identifier_value"
        ]
        lists = [table[cleaned_column(name)]]
        require_loadable(self._entity_type, name, lists[0])
        if name in self._written:
            lists.append(table[written_column(name)])
        if len(hubs):
            lists = _without(
                hubs.combine_chunks(), [each.combine_chunks() for each in lists]
            )
        return [Column.from_lists(each).sorted() for each in lists]


def _without(hubs: pa.Array, lists: list[pa.Array]) -> list[pa.Array]:
    """Lists of equal shape, with nulls where the first has one of the hubs."""
    is_kept = ~is_among(lists[0].flatten(), hubs)
    return [
        pa.ListArray.from_arrays(each.offsets, only_where(each.flatten(), is_kept))
        for each in lists
    ]


def load_judgements(records: Records, table: pa.Table) -> Judgements:
    """Those whose two records exist. The others do no harm."""
    left, right = records.ends_of(table)
    is_same = as_mask(pc.equal(table["verdict"], "same"))
    judgements = Judgements(left, right, is_same, as_python(table["description"]))
    return judgements[(left != NONE) & (right != NONE)]


def load_external_scores(records: Records, table: pa.Table) -> Links:
    """The pairs whose two records exist, as they were given."""
    links = Links.between(*records.ends_of(table), np.asarray(table["score"]))
    return links[(links.left != NONE) & (links.right != NONE)]
