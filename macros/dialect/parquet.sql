{% macro write_parquet(relation, path) %}
    {% do adapter.dispatch('write_parquet', 'onefold')(relation, path) %}
{% endmacro %}

{% macro default__write_parquet(relation, path) %}
    {% do run_query('copy ' ~ relation ~ ' to ' ~ onefold.literal(path) ~ ' (format parquet, compression zstd)') %}
{% endmacro %}

{#- Spark writes a folder, and would empty one that is there. -#}
{% macro spark__write_parquet(relation, path) %}
    {% if not path.endswith('.parquet') %}
        {% do exceptions.raise_compiler_error('Onefold: Spark replaces all that is at ' ~ path ~ '. Give a path that ends in .parquet.') %}
    {% endif %}
    {% do run_query('insert overwrite directory ' ~ onefold.literal(path) ~ ' using parquet select * from ' ~ relation) %}
{% endmacro %}


{#- A Parquet file, as something to select from. -#}
{% macro parquet_file(path) -%}
    {{ return(adapter.dispatch('parquet_file', 'onefold')(path)) }}
{%- endmacro %}

{% macro default__parquet_file(path) -%}
    {%- set is_folder = run_query('select count(*) from glob(' ~ onefold.literal(path ~ '/*.parquet') ~ ')')[0][0] -%}
    read_parquet({{ onefold.literal(path ~ '/*.parquet' if is_folder else path) }})
{%- endmacro %}

{% macro spark__parquet_file(path) -%}
    parquet.{{ onefold.quoted(path) }}
{%- endmacro %}
