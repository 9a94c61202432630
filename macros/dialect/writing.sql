{#- Creates a table with no rows. "columns" maps each name to its SQL type. -#}
{% macro create_empty_table(relation, columns) %}
    {% do adapter.dispatch('create_empty_table', 'onefold')(relation, columns) %}
    {% do adapter.cache_added(relation) %}
{% endmacro %}

{% macro default__create_empty_table(relation, columns) %}
    {% call statement('create_empty_table') %}
        create schema if not exists {{ relation.without_identifier() }};
        create table {{ relation }} ({{ onefold._column_definitions(relation, columns) }})
    {% endcall %}
{% endmacro %}


{#- Makes the current model's table anew, from a query that may read the old one. -#}
{% macro replace_table(table, query) %}
    {% do adapter.dispatch('replace_table', 'onefold')(table, query) %}
{% endmacro %}

{% macro default__replace_table(table, query) %}
    {% if config.get('sql_header') %}
        {% do run_query(config.get('sql_header')) %}
    {% endif %}
    {% if config.get('contract').enforced %}
        {% do get_assert_columns_equivalent(query) %}
    {% endif %}
    {% set columns = onefold.describe('(' ~ query ~ '\n)') %}
    {% set draft = make_intermediate_relation(table) %}
    {% call statement('main') %}
        create or replace table {{ draft }} ({{ onefold._column_definitions(table, columns) }});
        insert into {{ draft }} (
            {{ query }}
        )
    {% endcall %}
    {% do onefold.swap_in(draft, table) %}
{% endmacro %}


{% macro swap_in(draft, table) %}
    {% do onefold.drop_if_other_type(table) %}
    {% call statement('swap_in') %}
        drop table if exists {{ table }};
        alter table {{ draft }} rename to {{ onefold.quoted(table.identifier) }}
    {% endcall %}
    {% do create_indexes(table) if config.get('indexes') %}
{% endmacro %}


{#- The function that dbt-duckdb calls with what a Python model returns. -#}
{% macro python_table_writer(table) %}
def materialize(rows, connection):
    table, options = {{ tojson(table | string) }}, {{ tojson(onefold._column_options(table)) }}
    connection.register("onefold_rows", rows)
    columns = ", ".join(
        '"{}" {} {}'.format(name.replace('"', '""'), type_name, options.get(name, ""))
        for name, type_name, *_ in connection.execute("describe onefold_rows").fetchall()
    )
    connection.execute(f"create or replace table {table} ({columns})")
    connection.execute(f"insert into {table} from onefold_rows")
    connection.unregister("onefold_rows")
{% endmacro %}


{% macro _column_definitions(table, columns) %}
    {%- set options = onefold._column_options(table) %}
    {%- for name, type in columns.items() %}
    {{ onefold.quoted(name) }} {{ type }} {{ options.get(name, '') }}{{ ',' if not loop.last }}
    {%- endfor %}
{% endmacro %}


{#- Compressing a hash or a key saves half of its size and takes five times as long as writing it.
    DuckLake writes Parquet, and has no such option. -#}
{% macro _column_options(table) %}
    {% set names = [
        'record_key', 'record_id', 'observation_id', 'fingerprint', 'left_id', 'right_id', 'cluster_id',
        'entity_id', 'current_entity_id', 'link_record_id', 'link_observation_id',
    ] %}
    {{ return({} if adapter.is_ducklake(table) else {}.fromkeys(names, 'using compression uncompressed')) }}
{% endmacro %}
