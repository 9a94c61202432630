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
{% macro table_definition(table, columns, is_draft=false) %}
    {%- set options = onefold.column_options(table, columns) %}
    create table {{ table }} (
        {%- for name, type in columns.items() %}
        {{ onefold.quoted(name) }} {{ type }} {{ options.get(name, '') }}{{ ',' if not loop.last }}
        {%- endfor %}
    ) {{ adapter.dispatch('storage_clause', 'onefold')(table, is_draft) }}
{% endmacro %}

{% macro default__storage_clause(table, is_draft) %}
{% endmacro %}

{#- Dropping a table that has a location leaves its files, so a draft gets none. -#}
{% macro spark__storage_clause(table, is_draft) %}
    {%- set storage = onefold.storage_config(table) %}
    {{ 'using ' ~ storage.file_format if storage.get('file_format') }}
    {{ 'location ' ~ onefold.literal(storage.location_root ~ '/' ~ table.identifier) if storage.get('location_root') and not is_draft }}
{% endmacro %}


{#- The config of the model that a table, or its draft, belongs to. Any other table is stored as the ledger is. -#}
{% macro storage_config(table) %}
    {% for stage in onefold.all_stages() if onefold.stage_node(stage).alias == table.identifier.removesuffix('__dbt_tmp') %}
        {{ return(onefold.stage_node(stage).config) }}
    {% endfor %}
    {{ return(onefold.stage_node('onefold__ledger').config) }}
{% endmacro %}


{#- The statements that make a draft anew. On Spark, a "create table as" that is killed
    leaves a folder which no statement can remove, and which fails the next one. -#}
{% macro filling_statements(table, query) %}
    {{ return([
        'drop table if exists ' ~ table,
        onefold.table_definition(table, onefold.describe('(' ~ query ~ '\n)'), is_draft=true),
        'insert into ' ~ table ~ ' select * from (\n' ~ query ~ '\n)',
    ]) }}
{% endmacro %}


{#- Compressing a hash, a key or a source's text saves half of its size and takes several times as long
    as writing it. DuckLake writes Parquet, and has no such option. -#}
{% macro column_options(table, columns={}) %}
    {{ return(adapter.dispatch('column_options', 'onefold')(table, columns)) }}
{% endmacro %}

{% macro spark__column_options(table, columns) %}
    {{ return({}) }}
{% endmacro %}

{% macro default__column_options(table, columns) %}
    {% set attributes = onefold.settings().attribute_types | select('in', columns.items() | selectattr(1, 'eq', 'VARCHAR') | map('first') | list) %}
    {% set names = [
        'record_key', 'record_id', 'observation_id', 'fingerprint', 'left_id', 'right_id', 'cluster_id',
        'entity_id', 'current_entity_id', 'link_id', 'link_record_id', 'link_observation_id', 'indirect_driver_id',
    ] + attributes | list %}
    {{ return({} if adapter.is_ducklake(table) else {}.fromkeys(names, 'using compression uncompressed')) }}
{% endmacro %}
