"""Which rows of a large public model a build has changed, so that only those are published.

Rows are compared in groups that share an id, by the sum of their hashes.
"""

from dataclasses import dataclass
from pathlib import Path

from duckdb import ConstantExpression, DuckDBPyConnection, DuckDBPyRelation

from onefold.warehouses.contents import SUM_OF_HASHES, Contents, Item
from onefold.warehouses.embedded import lift_memory_limit

MODELS_BY_ID = {
    "record_id": ("observations", "clusters", "crosswalk", "members", "memberships"),
    "entity_id": ("entities", "golden_records", "golden_values", "relationships"),
    "left_id": ("scores", "evidence"),
}
ID_COLUMNS = {
    f"onefold__{model}": column
    for column, models in MODELS_BY_ID.items()
    for model in models
}
"""None of these is ever null."""


@dataclass(frozen=True)
class Digests:
    """Those of a model before the build, in a Parquet file."""

    path: Path
    row_count: int

    def changed_ids(self, database: DuckDBPyConnection, item: Item) -> str | None:
        """The name of a table with their `id`, unless it is quicker to replace all rows."""
        table = f"changed_in_{item.name}"
        database.register("today", _digests(database, item))
        database.execute(
            f"""
            create or replace temp table {table} as
            select id, coalesce(former.row_count, 0) as row_count
            from read_parquet({ConstantExpression(str(self.path))}) as former
            full join today using (id)
            where former.digest is distinct from today.digest
            """
        )
        ((count,),) = database.sql(f"select sum(row_count) from {table}").fetchall()
        return table if 2 * (count or 0) < self.row_count else None


def take_digests(
    database: DuckDBPyConnection, contents: Contents, folder: Path
) -> dict[str, Digests]:
    found = {}
    for item in contents.published:
        if item.name in ID_COLUMNS:
            path = folder / f"{item.name}.parquet"
            _digests(database, item).write_parquet(
                str(path), compression="uncompressed"
            )
            counted = database.read_parquet(str(path)).aggregate("sum(row_count)")
            found[item.key] = Digests(path, counted.fetchall()[0][0] or 0)
    return found


def _digests(database: DuckDBPyConnection, item: Item) -> DuckDBPyRelation:
    if item.view:
        lift_memory_limit(database)
    return database.sql(
        f"""
        select
            {ID_COLUMNS[item.name]} as id,
            count(*) as row_count,
            cast({SUM_OF_HASHES} % {2**63} as bigint) as digest
        from {item.sql} as _onefold_row
        group by 1
        """
    )
