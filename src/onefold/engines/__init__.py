"""DuckDB and Spark behind one interface: SQL, and Python over Arrow tables."""

from collections.abc import Iterable
from typing import Any

from onefold.engines.table import PARTITION, Engine, Table, union

__all__ = ["PARTITION", "Engine", "Table", "engine_of", "union"]


MOST_RECORDS_ON_DRIVER = 20_000


def engine_of(
    session: Any, partition_size: int | None, scratch: str, inputs: Iterable[Any]
) -> Engine:
    """The engine for a Python model's session, and for the inputs that its others grow with."""
    if not hasattr(session, "createDataFrame"):
        from onefold.engines.duckdb import DuckDB

        return DuckDB(session, partition_size)
    if partition_size or sum(each.count() for each in inputs) > MOST_RECORDS_ON_DRIVER:
        from onefold.engines.spark import Spark

        return Spark(session, partition_size, scratch)
    from onefold.engines.driver import OnDriver

    return OnDriver(session)
