{#- What follows a Python model's code, and writes its result to a new table. -#}
{% macro python_table_writer(table) %}
    {{ return(adapter.dispatch('python_table_writer', 'onefold')(table)) }}
{% endmacro %}

{#- dbt-duckdb calls this function with what the model returns. -#}
{% macro default__python_table_writer(table) %}
def materialize(rows, _):
    rows.engine.write(rows, {{ tojson(table | string) }}, {{ tojson(onefold.column_options(table)) }})
{% endmacro %}

{% macro spark__python_table_writer(table) %}
from onefold.engines.spark import write_table

write_table(
    spark,
    lambda: model(dbtObj(lambda rows: spark.sql(f"select * from {rows}")), spark),
    {{ tojson(table | string) }},
    {{ onefold.scratch_name() }},
    {{ tojson(config.get('file_format')) if config.get('file_format') else none }},
)
{% endmacro %}


{#- Python for how the names of the current model's temporary tables begin. -#}
{% macro scratch_name() -%}
    {{ tojson(this.without_identifier() ~ '.' ~ this.identifier ~ '__scratch') }}
{%- endmacro %}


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
