{#- Runs some statements as the one that has this name. -#}
{% macro run_statements(name, statements) %}
    {% for sql in adapter.dispatch('statement_batches', 'onefold')(statements) %}
        {% call statement(name) %}{{ sql }}{% endcall %}
    {% endfor %}
{% endmacro %}

{% macro default__statement_batches(statements) %}
    {{ return([statements | join(';\n')]) }}
{% endmacro %}

{% macro spark__statement_batches(statements) %}
    {{ return(statements) }}
{% endmacro %}


{#- The statement that creates a table with no rows. "columns" maps each name to its SQL type. -#}
{% macro table_definition(table, columns) %}
    {{ return(adapter.dispatch('table_definition', 'onefold')(table, columns)) }}
{% endmacro %}

{% macro default__table_definition(table, columns) %}
    {%- set options = onefold.column_options(table) %}
    create table {{ table }} (
        {%- for name, type in columns.items() %}
        {{ onefold.quoted(name) }} {{ type }} {{ options.get(name, '') }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
{% endmacro %}

{% macro spark__table_definition(table, columns) %}
    create table {{ table }} (
        {%- for name, type in columns.items() %}
        {{ onefold.quoted(name) }} {{ type }}{{ ',' if not loop.last }}
        {%- endfor %}
    ) {{ file_format_clause() if config is defined and config }}
{% endmacro %}


{#- The statements that make a table anew. On Spark, a "create table as" that is killed
    leaves a folder which no statement can remove, and which fails the next one. -#}
{% macro filling_statements(table, query) %}
    {{ return([
        'drop table if exists ' ~ table,
        onefold.table_definition(table, onefold.describe('(' ~ query ~ '\n)')),
        'insert into ' ~ table ~ ' select * from (\n' ~ query ~ '\n)',
    ]) }}
{% endmacro %}


{% macro renaming_statement(table, target) %}
    {{ return(adapter.dispatch('renaming_statement', 'onefold')(table, target)) }}
{% endmacro %}

{% macro default__renaming_statement(table, target) -%}
    alter table {{ table }} rename to {{ onefold.quoted(target.identifier) }}
{%- endmacro %}

{% macro spark__renaming_statement(table, target) -%}
    alter table {{ table }} rename to {{ target }}
{%- endmacro %}


{#- Compressing a hash or a key saves half of its size and takes five times as long as writing it.
    DuckLake writes Parquet, and has no such option. -#}
{% macro column_options(table) %}
    {% set names = [
        'record_key', 'record_id', 'observation_id', 'fingerprint', 'left_id', 'right_id', 'cluster_id',
        'entity_id', 'current_entity_id', 'link_record_id', 'link_observation_id',
    ] %}
    {{ return({} if adapter.is_ducklake(table) else {}.fromkeys(names, 'using compression uncompressed')) }}
{% endmacro %}
