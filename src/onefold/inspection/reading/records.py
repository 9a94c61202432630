"""Source records, with each value as the source had it and as the matchers read it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from onefold.inspection.errors import NotBuiltError
from onefold.inspection.warehouse import Warehouse
from onefold.primitives.strings import Strings
from onefold.records import cleaning
from onefold.settings import Attribute, EntityType


class RecordName(NamedTuple):
    entity_type: str
    source: str
    key: str

    def __str__(self) -> str:
        return f"{self.source} {self.key}"


class Place(NamedTuple):
    record_id: str
    entity_id: str


@dataclass(frozen=True)
class Value:
    """`rejection` says why a value has no cleaned form, and so counts as missing."""

    text: str
    cleaned: str | None
    rejection: str | None


Values = Mapping[str, tuple[Value, ...]]


@dataclass(frozen=True)
class Record:
    entity_type: str
    source_name: str
    record_key: str
    record_id: str
    observation_id: str
    entity_id: str | None
    values: Values

    @property
    def name(self) -> RecordName:
        return RecordName(self.entity_type, self.source_name, self.record_key)

    @property
    def label(self) -> str:
        return f"{self.source_name}:{self.record_key}"

    def accepted(self, attribute: str) -> list[str]:
        return [each.text for each in self.values[attribute] if not each.rejection]

    def cleaned(self, attribute: str) -> set[str]:
        return {each.cleaned for each in self.values[attribute] if each.cleaned}


def read_records(
    warehouse: Warehouse, entity_type: EntityType, record_ids: Collection[str]
) -> dict[str, Record]:
    """Those of the records that exist, by id, in the order of source and key."""
    table = warehouse.table(
        """
        select observations.*, crosswalk.entity_id
        from (from $onefold__observations where record_id in $ids) as observations
        left join (from $onefold__crosswalk where record_id in $ids) as crosswalk
            using (record_id)
        order by observations.source_name, observations.record_key
        """,
        ids=list(record_ids),
    )
    names = "entity_type source_name record_key record_id observation_id entity_id"
    rows = table.select(names.split()).to_pylist()
    return {
        row["record_id"]: Record(**row, values=values)
        for row, values in zip(rows, values_of(entity_type, table), strict=True)
    }


def read_named_records(
    warehouse: Warehouse, entity_type: EntityType, names: Collection[RecordName]
) -> dict[str, Record]:
    ids = [place.record_id for place in locate(warehouse, names).values()]
    return read_records(warehouse, entity_type, ids)


def locate(
    warehouse: Warehouse, names: Collection[RecordName]
) -> dict[RecordName, Place]:
    """Those of the records that have an entity."""
    rows = warehouse.rows(
        """
        select entity_type, source_name, record_key, record_id, entity_id
        from $onefold__crosswalk
        where record_key in (select unnest($keys::text[])) and entity_id is not null
        """,
        keys=[name.key for name in names],
    )
    return {
        name: Place(record_id, entity_id)
        for *parts, record_id, entity_id in map(dict.values, rows)
        if (name := RecordName(*parts)) in names
    }


def read_distinct(warehouse: Warehouse, entity_type: str, attribute: str) -> Strings:
    """An attribute's values in all records of a type, as the sources had them."""
    _require_built(attribute, warehouse.table("from $onefold__observations limit 0"))
    table = warehouse.table(
        """
        select distinct columns(lambda name: name = $attribute) from $onefold__observations
        where entity_type = $type
        """,
        attribute=attribute,
        type=entity_type,
    )
    return cleaning.as_text(_distinct(table[attribute].combine_chunks()))


def values_of(entity_type: EntityType, table: pa.Table) -> list[Values]:
    """The values in each row of a table that has a column for each attribute."""
    columns = {}
    for name, attribute in entity_type.attributes.items():
        columns[name] = _read_column(attribute, table)
    return [
        dict(zip(columns, row, strict=True))
        for row in zip(*columns.values(), strict=True)
    ]


def cleaned_as(attribute: Attribute, text: str) -> str | None:
    """What the matchers would make of a text, as a value of this attribute."""
    cleaned: str | None = cleaning.clean(attribute, pa.array([text])).values[0].as_py()
    return cleaned


def _require_built(attribute: str, table: pa.Table) -> None:
    if attribute not in table.column_names:
        raise NotBuiltError(f"the attribute '{attribute}' is newer than the last build")


def _distinct(column: pa.Array) -> pa.Array:
    elements = column.flatten() if pa.types.is_list(column.type) else column
    return elements.drop_null().unique()


def _read_column(attribute: Attribute, table: pa.Table) -> list[tuple[Value, ...]]:
    names = [attribute.name, *filter(None, [attribute.region_attribute])]
    for name in names:
        _require_built(name, table)
    batch = pa.record_batch({name: table[name].combine_chunks() for name in names})
    column = cleaning.CleanedColumn.in_rows(attribute, batch)
    found = zip(
        column.cleaned.values.take(column.codes).to_pylist(),
        column.cleaned.reasons.take(column.codes).to_pylist(),
        strict=True,
    )
    cells = (
        cell if isinstance(cell, list) else [cell] for cell in batch[0].to_pylist()
    )
    return [
        tuple(Value(str(each), *next(found)) for each in cell if each is not None)
        for cell in cells
    ]
