"""Short visits to the DuckDB file that dbt builds."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from onefold.errors import OnefoldError
from onefold.inspection.errors import BusyError, NotBuiltError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Row = dict[str, Any]
SESSION_SETTINGS = "set timezone = 'UTC'; set enable_progress_bar = false"
UNCOMMITTED_CROSSWALK = """(
    select observations.entity_type, source_name, record_key, record_id, cluster_id as entity_id
    from $onefold__observations as observations
    left join (from $onefold__clusters where is_final) using (record_id)
)"""


@dataclass(frozen=True)
class Warehouse:
    """In a query, `$onefold__entities` is that model and any other `$name` a parameter."""

    connection: "DuckDBPyConnection"
    relations: Mapping[str, str]

    def resolved(self, query: str) -> str:
        return re.sub(
            r"\$(\w+)", lambda name: self.relations.get(name[1], name[0]), query
        )

    def before_commit(self) -> "Warehouse":
        """With the last build's clusters in the crosswalk, in place of the entities."""
        crosswalk = {"onefold__crosswalk": self.resolved(UNCOMMITTED_CROSSWALK)}
        return replace(self, relations={**self.relations, **crosswalk})

    def compiled(self, query: str) -> str:
        """Something to select from, for a query that dbt has compiled."""
        return f"({query})"

    def table(self, query: str, **parameters: object) -> pa.Table:
        return self.connection.sql(
            self.resolved(query), params=parameters
        ).to_arrow_table()

    def rows(self, query: str, **parameters: object) -> list[Row]:
        rows: list[Row] = self.table(query, **parameters).to_pylist()
        return rows

    def insert(self, model: str, row: Row) -> None:
        values = ", ".join(f"${name}" for name in row)
        self.connection.execute(
            f"insert into {self.relations[model]} ({', '.join(row)}) values ({values})",
            row,
        )


@contextmanager
def open_warehouse(
    path: Path, attached: Mapping[str, Path], relations: Mapping[str, str], writes: bool
) -> Iterator[Warehouse]:
    import duckdb

    for each in (path, *attached.values()):
        if not each.exists():
            raise NotBuiltError(f"{each} does not exist")
    try:
        with duckdb.connect(path, read_only=not writes) as connection:
            connection.execute(SESSION_SETTINGS)
            for name, each in attached.items():
                file = duckdb.ConstantExpression(str(each))
                connection.execute(f'attach if not exists {file} as "{name}"')
            yield Warehouse(connection, relations)
    except duckdb.CatalogException as error:
        cause = str(error).splitlines()[0].removeprefix("Catalog Error: ").rstrip("!.")
        raise NotBuiltError(cause[0].lower() + cause[1:]) from None
    except duckdb.IOException as error:
        # Windows words a conflicting lock differently.
        if "set lock" in str(error) or "another process" in str(error):
            raise BusyError(path) from None
        raise OnefoldError(f"The warehouse cannot be read. {error}") from None
