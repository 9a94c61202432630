{#- The tables, in any schema, whose name starts with a text. -#}
{% macro tables_named_like(start) %}
    {% set tables = [] %}
    {% for database, schema, name in adapter.dispatch('tables_named_like', 'onefold')(start | lower) %}
        {% do tables.append(api.Relation.create(database, schema, name, type='table')) %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}

{% macro default__tables_named_like(start) %}
    {{ return(run_query(
        'select database_name, schema_name, table_name from duckdb_tables() where starts_with(lower(table_name), '
        ~ onefold.literal(start) ~ ') order by all'
    ).rows) }}
{% endmacro %}

{#- Each schema costs a query, and may be closed to us. So these are only the ones that dbt names after the target's. -#}
{% macro spark__tables_named_like(start) %}
    {% set found = [] %}
    {% for row in run_query('show schemas like ' ~ onefold.literal(target.schema ~ '|' ~ target.schema ~ '_*')) %}
        {% for table in run_query('show tables in ' ~ row[0] ~ ' like ' ~ onefold.literal(start ~ '*')) %}
            {% do found.append((onefold.ledger_table().database, row[0], table[1])) %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{#- Whether a table's database ends with the dbt command. -#}
{% macro is_in_memory(table) %}
    {{ return(adapter.dispatch('is_in_memory', 'onefold')(table)) }}
{% endmacro %}

{% macro default__is_in_memory(table) %}
    {{ return(run_query(
        "select 1 from duckdb_databases() where type = 'duckdb' and path is null and lower(database_name) = "
        ~ onefold.literal(table.database | lower)
    ) | length > 0) }}
{% endmacro %}

{% macro spark__is_in_memory(table) %}
    {{ return(false) }}
{% endmacro %}
