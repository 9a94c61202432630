"""The relations that the settings name, on their way into the embedded DuckDB.

A source's `filter` and expressions run in the warehouse. Each resulting column is named
by the setting's own text, so that the package finds it with the settings unchanged.
"""

import hashlib
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from onefold.errors import OnefoldError
from onefold.inspection.phrases import counted
from onefold.primitives.sql import quoted
from onefold.progress import log, tracked
from onefold.warehouses.column_types import readable, received
from onefold.warehouses.connection import Connection
from onefold.warehouses.copying import copy_into
from onefold.warehouses.target import Target

SCHEMA = "warehouse"


@dataclass(frozen=True)
class Input:
    """`columns` has the warehouse's SQL for each column of the copy, by its name.

    `codes` are those in which 007 is not 7, if the rows come from a `seed`.
    """

    path: tuple[str, ...]
    columns: Mapping[str, str]
    rows: str
    seed: Any = None
    codes: Sequence[str] = ()

    @property
    def table(self) -> str:
        return "input_" + hashlib.md5(repr(self.path).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Inputs:
    """`settings` are the user's, made to name the copies and the seeds."""

    copied: Sequence[Input]
    seeds: Sequence[Any]
    settings: Mapping[str, Any]
    ephemerals: str


def find_inputs(target: Target, warehouse: Connection) -> Inputs:
    settings = deepcopy(target.macro("_given_settings"))
    completed = target.macro("settings")
    copied, seeds = [], {}
    for path, relation in target.relations.items():
        *parents, key = path
        full = reduce(getitem, parents, completed)
        if full.get("role") == "lookup":
            parents[-2] = "sources"
        given = reduce(getitem, parents, settings)
        is_source = "columns" in full
        seed = target.manifest.nodes.get("seed.{scope}.{name}".format(**full[key]))
        if seed and not is_source:
            # The package reads judgements and the like in its own way if they are a seed.
            seeds[seed.name] = seed
            given[key] = f"ref('{seed.name}')"
            continue

        names = warehouse.schema_of(
            f"{target.ephemerals}select * from {relation}"
        ).names
        if is_source:
            columns = _source_columns(target, full, given, names)
        else:
            columns = {name: warehouse.dialect.quoted(name) for name in names}
        condition = given.pop("filter", None)
        rows = f"{relation} where (\n{condition}\n)" if condition else relation
        arguments = {"source": full, "settings": completed}
        codes = target.macro("code_columns", kwargs=arguments) if seed else []
        copied.append(Input(path, columns, rows, seed, codes))
        given[key] = f"source('{SCHEMA}', '{copied[-1].table}')"
    return Inputs(copied, list(seeds.values()), settings, target.ephemerals)


def copy_inputs(
    inputs: Inputs, warehouse: Connection, database: DuckDBPyConnection
) -> None:
    database.execute(f"create schema if not exists {SCHEMA}")
    log.info("Reading %s.", counted(len(inputs.copied), "input"))
    for each in tracked(inputs.copied, len(inputs.copied), "Reading"):
        table, expressions = f"{SCHEMA}.{each.table}", list(each.columns.values())
        try:
            schema = warehouse.schema_of(_query(inputs, each, expressions))
        except warehouse.adbc.ProgrammingError as error:
            path = ".".join(each.path[:-1] or each.path)
            raise OnefoldError(f"vars.onefold.{path}: {error}") from None
        fields = [
            field.with_name(name)
            for field, name in zip(schema, each.columns, strict=True)
        ]
        query = _query(inputs, each, list(map(readable, expressions, fields)))
        names = ", ".join(map(quoted, each.columns))
        with warehouse.read(query) as rows:
            copy_into(database, table, rows, f"from rows as copied({names})")
        if conversions := [
            f"{value} as {quoted(field.name)}"
            for field in fields
            if (value := received(field, database, table))
        ]:
            database.execute(
                f"create or replace table {table} as "
                f"select * replace ({', '.join(conversions)}) from {table}"
            )
        if each.seed:
            _require_whole_codes(each, database.table(table), database)


def _require_whole_codes(
    each: Input, copy: DuckDBPyRelation, database: DuckDBPyConnection
) -> None:
    """The package would look at the seed's file itself, but sees only the copy."""
    path = Path(each.seed.root_path, each.seed.original_file_path)
    file = database.read_csv(
        str(path), header=True, all_varchar=True, sep=each.seed.config.delimiter
    )
    codes = {name.lower() for name in each.codes}
    types = zip(copy.columns, copy.types, strict=True)
    texts = {name.lower() for name, kind in types if kind.id == "varchar"}
    for name in file.columns:
        cells = file.select(f"trim({quoted(name)}) as cell")
        if name.lower() in codes - texts:
            for (cell,) in (
                cells.filter("regexp_full_match(cell, '[0+][0-9]+')")
                .limit(1)
                .fetchall()
            ):
                raise OnefoldError(
                    f"{each.seed.original_file_path}: dbt read {cell} as a number, and lost "
                    f"its start. Give {name} a text type in the seed's column_types, and "
                    "build with --full-refresh."
                )


def _query(inputs: Inputs, each: Input, expressions: Sequence[str]) -> str:
    selected = ",\n".join(
        f"{sql} as column_{number}" for number, sql in enumerate(expressions)
    )
    return f"{inputs.ephemerals}select\n{selected}\nfrom {each.rows}"


def _source_columns(
    target: Target, source: Mapping[str, Any], given: dict[str, Any], names: list[str]
) -> dict[str, str]:
    columns: dict[str, str] = {}
    for wanted in target.macro("column_settings", kwargs={"source": source}).values():
        path, text = wanted["path"], wanted["text"]
        arguments = {"source": source, "input": wanted, "columns": names}
        sql = target.macro("column_or_expression", kwargs=arguments)
        alike = {name.lower(): value for name, value in columns.items()}
        if text.lower() not in alike:
            columns[text] = sql
        elif alike[text.lower()] != sql:
            # Names in DuckDB ignore case, and two expressions may differ by no more.
            parent = given.setdefault("columns", {}) if path[0] == "columns" else given
            parent[path[-1]] = name = ".".join(path)
            columns[name] = sql
    return columns
