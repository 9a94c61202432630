"""The user's warehouse, through ADBC."""

import importlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from onefold.errors import OnefoldError
from onefold.warehouses.dialects import Dialect
from onefold.warehouses.profile import Driver

# One of dbt's relations. As text it is the table's name in the warehouse's SQL.
Relation = Any


class WarehouseError(OnefoldError):
    """The warehouse refused a statement, or the connection was lost."""


@dataclass(frozen=True)
class Connection:
    adbc: Any
    dialect: Dialect

    def execute(self, statement: str) -> None:
        with self.adbc.cursor() as cursor:
            cursor.adbc_statement.set_sql_query(statement)
            cursor.adbc_statement.execute_update()

    @contextmanager
    def read(self, query: str) -> Iterator[pa.RecordBatchReader]:
        options = dict(self.dialect.query_options)
        with self.adbc.cursor(adbc_stmt_kwargs=options) as cursor:
            cursor.execute(query)
            rows = cursor.fetch_record_batch()
            yield pa.RecordBatchReader.from_batches(rows.schema, _checked(rows))

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        with self.read(query) as reader:
            return [tuple(row.values()) for row in reader.read_all().to_pylist()]

    def schema_of(self, query: str) -> pa.Schema:
        with self.read(f"select * from (\n{query}\n) as given limit 0") as reader:
            return reader.read_all().schema

    def load(self, table: Relation, rows: pa.RecordBatchReader) -> None:
        catalog, schema, name = self._path(table)
        names = [self.dialect.column_name(name) for name in rows.schema.names]
        renamed = pa.RecordBatchReader.from_batches(
            pa.schema(zip(names, rows.schema.types, strict=True)),
            (batch.rename_columns(names) for batch in rows),
        )
        with self.adbc.cursor() as cursor:
            cursor.adbc_ingest(
                name,
                renamed,
                mode="append",
                catalog_name=catalog if self.dialect.names_catalog else None,
                db_schema_name=schema,
            )

    def exists(self, table: Relation) -> bool:
        return self._path(table)[2] in self._listed(table, "tables")

    def columns(self, table: Relation) -> list[str]:
        """Empty if there is no such table."""
        found = self._listed(table, "columns").get(self._path(table)[2])
        if found and "view" in found["table_type"].lower():
            raise OnefoldError(
                f"{table} is a view, and Onefold writes a table there. Drop the view."
            )
        return [each["column_name"] for each in found["table_columns"]] if found else []

    def tables_like(self, table: Relation) -> list[Relation]:
        """The tables whose name fits the relation's, which is a pattern as for `like`."""
        names = self._listed(table, "tables")
        return [table.replace_path(identifier=name) for name in names]

    def create_schema(self, table: Relation) -> None:
        """Asked only for a missing one, since the statement needs a privilege."""
        catalog, schema, _ = self._path(table)
        found = self.adbc.adbc_get_objects(
            depth="db_schemas", catalog_filter=catalog, db_schema_filter=schema
        )
        if schema and not any(
            each["db_schema_name"] == schema
            for in_catalog in found.read_all().to_pylist()
            for each in in_catalog["catalog_db_schemas"] or []
        ):
            name = table.without_identifier().include(
                database=self.dialect.names_catalog
            )
            self.execute(f"create schema if not exists {name}")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        connection = self.adbc.adbc_connection
        connection.set_autocommit(False)
        try:
            yield
            connection.commit()
        except BaseException:
            # A lost connection has rolled back already, and the first error says why.
            with suppress(self.adbc.Error):
                connection.rollback()
                connection.set_autocommit(True)
            raise
        connection.set_autocommit(True)

    def execute_together(self, statements: Sequence[str]) -> None:
        if self.dialect.transaction == "script":
            script = ["begin transaction", *statements, "commit transaction"]
            self.execute(";\n".join(script))
        else:
            with self.transaction():
                for statement in statements:
                    self.execute(statement)

    def _listed(self, table: Relation, depth: str) -> dict[str, Any]:
        catalog, schema, name = self._path(table)
        catalogs = self.adbc.adbc_get_objects(
            depth=depth,
            catalog_filter=catalog,
            db_schema_filter=schema,
            table_name_filter=name,
        )
        # The filters are patterns, in which an underscore stands for any character.
        return {
            each["table_name"]: each
            for in_catalog in catalogs.read_all().to_pylist()
            if catalog in (None, in_catalog["catalog_name"])
            for in_schema in in_catalog["catalog_db_schemas"] or []
            if schema in (None, in_schema["db_schema_name"])
            for each in in_schema["db_schema_tables"] or []
        }

    def _path(self, table: Relation) -> tuple[str | None, str | None, str]:
        """The catalog, schema and name as the warehouse stores them."""

        def stored(part: str) -> str:
            name: str = getattr(table, part)
            is_quoted = getattr(table.quote_policy, part)
            return name if is_quoted or not name else self.dialect.unquoted_case(name)

        if self.dialect.schemas_are_catalogs:
            return stored("schema"), None, stored("identifier")
        return stored("database"), stored("schema"), stored("identifier")


@contextmanager
def connect(driver: Driver) -> Iterator[Connection]:
    """A connection that commits each statement. Its errors become WarehouseErrors."""
    try:
        from adbc_driver_manager import dbapi

        is_python_package = driver.name.startswith("adbc_driver_")
        package = importlib.import_module(driver.name) if is_python_package else None
    except ModuleNotFoundError:
        raise OnefoldError(
            f"The ADBC driver {driver.name} is not installed. In dbt's environment, run: "
            + _installation(driver.name)
        ) from None

    # A driver's Python package holds the shared library, and knows where.
    library = package._driver_path() if package else driver.name
    try:
        with dbapi.connect(
            library, db_kwargs=dict(driver.options), autocommit=True
        ) as adbc:
            connection = Connection(adbc, driver.dialect)
            for statement in driver.on_connect:
                connection.execute(statement)
            yield connection
    except dbapi.Error as error:
        message = driver.without_secrets(str(error).strip())
        raise WarehouseError(f"The warehouse says: {message}") from None


def _checked(rows: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
    """An error in the middle of a result comes through Arrow, and not as ADBC's."""
    try:
        yield from rows
    except (OSError, pa.ArrowException) as error:
        raise WarehouseError(f"The warehouse says: {error}") from None


def _installation(driver: str) -> str:
    if driver == "adbc_driver_postgresql":
        return 'pip install "./dbt_packages/onefold[postgres]"'
    command = 'pip install "./dbt_packages/onefold[adbc]"'
    return f"{command} {driver}" if driver.startswith("adbc_driver_") else command
