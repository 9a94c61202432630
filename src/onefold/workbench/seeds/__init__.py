"""The CSV files of the dbt project that the workbench writes."""
