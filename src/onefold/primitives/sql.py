"""Users' names in DuckDB's SQL."""


def quoted(name: str) -> str:
    """Before DuckDB 2, its own ColumnExpression drops quotes and splits a name at a dot."""
    return '"' + name.replace('"', '""') + '"'
