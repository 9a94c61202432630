"""Each target notes where its history is, so that a new +schema starts no second ledger."""

import hashlib

import pyarrow as pa

from onefold.errors import OnefoldError
from onefold.warehouses.connection import Connection, Relation
from onefold.warehouses.target import Target
from onefold.warehouses.writing import Write

COLUMNS = ("owner", "table_role", "database_name", "schema_name", "table_name")


def require_history_in_place(target: Target, warehouse: Connection) -> None:
    if not warehouse.exists(target.locations):
        return
    owned = f"from {target.locations} where {_is_own(target)}"
    tables, moves = _history_tables(target), []
    for role, database, schema, name in warehouse.rows(
        f"select {', '.join(COLUMNS[1:])} {owned}"
    ):
        old = target.locations.replace_path(
            database=database, schema=schema, identifier=name
        )
        if role in tables and str(old) != str(tables[role]) and warehouse.exists(old):
            moves.append(f"\n  {old} to {tables[role]}")
    if moves:
        raise OnefoldError(
            "This target's history is not where +schema, +database and +alias now put it. "
            f"Undo that change, or move these tables:{''.join(sorted(moves))}\n"
            f"To give out new ids instead, run: delete {owned}"
        )


def locations_note(target: Target) -> Write:
    rows = [
        (_owner(target), role, table.database, table.schema, table.identifier)
        for role, table in _history_tables(target).items()
    ]
    schema = pa.schema((name, pa.string()) for name in COLUMNS)
    table = pa.table(list(map(list, zip(*rows, strict=True))), schema=schema)
    columns = dict.fromkeys(COLUMNS, "VARCHAR")
    return Write(target.locations, columns, table.to_reader, _is_own(target))


def _history_tables(target: Target) -> dict[str, Relation]:
    public = {name: target.tables.public[name] for name in target.history}
    return public | {"working_data": target.tables.working_data}


def _owner(target: Target) -> str:
    names = target.config.project_name, target.config.target_name
    return hashlib.md5(repr(names).encode()).hexdigest()


def _is_own(target: Target) -> str:
    return f"owner = '{_owner(target)}'"
