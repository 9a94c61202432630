"""DuckDB and Spark behind one interface: SQL, and Python over Arrow tables."""

from typing import Any

from onefold.engines.table import PARTITION, Engine, Table, union

__all__ = ["PARTITION", "Engine", "Table", "engine_of", "union"]


MOST_RECORDS_ON_DRIVER = 20_000


def engine_of(
    session: Any, partition_size: int | None, scratch: str, records: Any
) -> Engine:
    """The engine for a Python model's session, and for the records that it reads, if any."""
    if not hasattr(session, "createDataFrame"):
        from onefold.engines.duckdb import DuckDB

        return DuckDB(session, partition_size)
    if partition_size or (
        records is not None and records.count() > MOST_RECORDS_ON_DRIVER
    ):
        from onefold.engines.spark import Spark

        return Spark(session, partition_size, scratch)
    from onefold.engines.driver import OnDriver

    return OnDriver(session)
