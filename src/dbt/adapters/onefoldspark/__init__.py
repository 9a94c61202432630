"""dbt-spark, with Python models that run in the same Spark session as the SQL.

dbt-spark itself sends Python models only to Databricks.
"""

from pathlib import Path

from dbt.adapters.base import AdapterPlugin

from dbt.adapters.onefoldspark.adapter import OnefoldSparkAdapter
from dbt.adapters.onefoldspark.connections import Credentials

Plugin = AdapterPlugin(
    adapter=OnefoldSparkAdapter,
    credentials=Credentials,
    include_path=str(Path(__file__).parent),
    dependencies=["spark"],
)
