"""The one place that knows how a warehouse hands over tables and spreads work."""

from typing import Any

from onefold.engines.seam import Engine


def engine_of(session: Any) -> Engine:
    """The engine behind a Python model's session. Only that one need be installed."""
    if hasattr(session, "createDataFrame"):
        from onefold.engines.spark import Spark

        return Spark(session)
    from onefold.engines.duckdb import DuckDB

    return DuckDB(session)
