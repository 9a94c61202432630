"""Warehouses that cannot run the package: it runs in an embedded DuckDB instead."""
