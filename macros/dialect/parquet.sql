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
