"""DuckDB and Spark behind one interface: SQL, and Python over Arrow tables."""

from typing import Any

from onefold.engines.table import PARTITION, Engine, Table, union

__all__ = ["PARTITION", "Engine", "Table", "engine_of", "union"]


def engine_of(session: Any, partition_size: int | None, scratch: str) -> Engine:
    """The engine behind a Python model's session. Only that one need be installed."""
    if hasattr(session, "createDataFrame"):
        from onefold.engines.spark import Spark

        return Spark(session, partition_size, scratch)
    from onefold.engines.duckdb import DuckDB

    return DuckDB(session, partition_size)
