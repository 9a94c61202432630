{#- What follows a Python model's code, and writes its result to a new table. -#}
{% macro python_table_writer(table) %}
    {{ return(adapter.dispatch('python_table_writer', 'onefold')(table)) }}
{% endmacro %}

{#- dbt-duckdb calls this function with what the model returns. -#}
{% macro default__python_table_writer(table) %}
def materialize(rows, connection):
    table, options = {{ tojson(table | string) }}, {{ tojson(onefold.column_options(table)) }}
    connection.register("onefold_rows", rows)
    columns = ", ".join(
        '"{}" {} {}'.format(name.replace('"', '""'), type_name, options.get(name, ""))
        for name, type_name, *_ in connection.execute("describe onefold_rows").fetchall()
    )
    connection.execute(f"create or replace table {table} ({columns})")
    connection.execute(f"insert into {table} from onefold_rows")
    connection.unregister("onefold_rows")
{% endmacro %}

{% macro spark__python_table_writer(table) %}
from onefold.engines.spark import write_table

write_table(lambda: model(dbtObj(lambda rows: spark.sql(f"select * from {rows}")), spark), {{ tojson(table | string) }}, {{ tojson(config.get('file_format')) if config.get('file_format') else none }})
{% endmacro %}


{#- Python for the function that takes the library's messages. -#}
{% macro python_logger() %}
    {{ return(adapter.dispatch('python_logger', 'onefold')()) }}
{% endmacro %}

{% macro default__python_logger() -%}
    importlib.import_module("dbt.adapters.events.logging").AdapterLogger("Onefold").info
{%- endmacro %}

{#- With any other adapter for Spark, the model runs as a job, away from dbt. -#}
{% macro spark__python_logger() -%}
    {{ onefold.default__python_logger() if target.type == 'onefoldspark' else 'print' }}
{%- endmacro %}
