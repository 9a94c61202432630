"""The one place that knows how a warehouse hands over tables and spreads work."""

from typing import Any

from onefold.engines.seam import Engine


def engine_of(session: Any, shard_size: int | None) -> Engine:
    """The engine behind a Python model's session. Only that one need be installed."""
    if hasattr(session, "createDataFrame"):
        from onefold.engines.spark import Spark

        return Spark(session, shard_size)
    from onefold.engines.duckdb import DuckDB

    return DuckDB(session, shard_size)
