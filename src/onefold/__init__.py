"""Entity resolution on Arrow tables: the library behind the Onefold dbt package."""

__version__ = "0.2.0"
