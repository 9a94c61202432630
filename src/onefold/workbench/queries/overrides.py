"""How an entity's overrides stand to the last build."""

from collections.abc import Sequence
from dataclasses import dataclass

from onefold.inspection.reading.history import read_latest_names
from onefold.inspection.reading.records import RecordName, locate
from onefold.inspection.warehouse import Warehouse
from onefold.workbench.overrides import SCHEMA, Override


@dataclass(frozen=True)
class OverrideStatus:
    """`state` is a status of onefold__overrides, or `waiting` or `withdrawn`."""

    override: Override
    state: str


def read_overrides(
    warehouse: Warehouse, entity_id: str, in_file: Sequence[Override] | None
) -> list[OverrideStatus]:
    """With no file to read, the built overrides stand in for it."""
    built = {}
    for row in warehouse.rows(
        "from $onefold__overrides where entity_id = $id order by all", id=entity_id
    ):
        cells = [row[name] or "" for name in SCHEMA.columns]
        override = Override.of(RecordName(*cells[:3]), *cells[3:])
        built[tuple(cells)] = OverrideStatus(override, row["status"])
    if in_file is None:
        return list(built.values())

    latest = read_latest_names(warehouse)
    places = locate(warehouse, {latest(each.record) for each in in_file})
    states = {}
    for each in in_file:
        record = latest(each.record)
        key = (*record, *(each.cells[name] for name in SCHEMA.columns[3:]))
        if key in built:
            states[key] = OverrideStatus(each, built[key].state)
        elif record in places and places[record].entity_id == entity_id:
            states[key] = OverrideStatus(each, "waiting")
    withdrawn = (each for key, each in built.items() if key not in states)
    return [
        *states.values(),
        *(OverrideStatus(w.override, "withdrawn") for w in withdrawn),
    ]


def misfit_type(warehouse: Warehouse, attribute: str, value: str) -> str | None:
    """The type of an attribute's golden column, if it is no list and cannot hold the value."""
    for row in warehouse.rows(
        "from (describe $onefold__golden_records) where column_name = $name",
        name=attribute,
    ):
        kind: str = row["column_type"]
        query = f"select try_cast($value as {kind}) as cast_value"
        if not kind.endswith("]") and warehouse.table(query, value=value)[0].null_count:
            return kind.lower()
    return None
