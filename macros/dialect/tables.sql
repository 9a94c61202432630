{#- Creates a table with no rows. "columns" maps each name to its SQL type. -#}
{% macro create_empty_table(relation, columns) %}
    {% do adapter.dispatch('create_empty_table', 'onefold')(relation, columns) %}
    {% do adapter.cache_added(relation) %}
{% endmacro %}

{% macro default__create_empty_table(relation, columns) %}
    {% call statement('create_empty_table') %}
        create schema if not exists {{ relation.without_identifier() }};
        create table {{ relation }} as {{ onefold.constant_rows(columns, []) }}
    {% endcall %}
{% endmacro %}


{#- Runs the warehouse's own table materialization for the current model. -#}
{% macro materialize_table() %}
    {{ return(adapter.dispatch('materialize_table', 'onefold')()) }}
{% endmacro %}

{% macro default__materialize_table() %}
    {{ return(dbt.materialization_table_duckdb()) }}
{% endmacro %}


{% macro write_parquet(relation, path) %}
    {% do adapter.dispatch('write_parquet', 'onefold')(relation, path) %}
{% endmacro %}

{% macro default__write_parquet(relation, path) %}
    {% do run_query('copy ' ~ relation ~ ' to ' ~ onefold.literal(path) ~ ' (format parquet, compression zstd)') %}
{% endmacro %}


{#- A Parquet file, as something to select from. -#}
{% macro parquet_file(path) -%}
    {{ return(adapter.dispatch('parquet_file', 'onefold')(path)) }}
{%- endmacro %}

{% macro default__parquet_file(path) -%}
    read_parquet({{ onefold.literal(path) }})
{%- endmacro %}
