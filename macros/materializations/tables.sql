{% macro create_empty_table(table, columns) %}
    {% do onefold.run_statements('create_empty_table', [
        'create schema if not exists ' ~ table.without_identifier(), onefold.table_definition(table, columns),
    ]) %}
    {% do adapter.cache_added(table) %}
{% endmacro %}


{#- Makes the current model's table anew, from a query that may read the old one. -#}
{% macro replace_table(table, query) %}
    {% do onefold.run_statements('main', onefold.filling_statements(onefold.draft_of(table), onefold.contracted(query))) %}
    {% do onefold.swap_in(table) %}
    {% do create_indexes(table) if config.get('indexes') %}
{% endmacro %}


{% macro run_sql_header() %}
    {% do run_query(config.get('sql_header')) if config.get('sql_header') %}
{% endmacro %}


{#- The current Python model's code, which fills the table's draft.
    dbt runs Python only from a statement in the materialization itself. -#}
{% macro python_drafting(table) -%}
    {{ compiled_code }}{{ onefold.python_table_writer(onefold.draft_of(table)) }}
{%- endmacro %}


{% macro draft_of(table) %}
    {{ return(table.replace_path(identifier=table.identifier ~ '__dbt_tmp')) }}
{% endmacro %}


{#- Makes anew a table that is not the current model's. -#}
{% macro store_table(table, query) %}
    {% call onefold.writing_to(table) %}
        {% do onefold.run_statements(
            'store_table',
            ['create schema if not exists ' ~ table.without_identifier()] + onefold.filling_statements(onefold.draft_of(table), query),
        ) %}
        {% do onefold.swap_in(table) %}
    {% endcall %}
    {% do adapter.cache_added(table) %}
{% endmacro %}


{#- Drops whatever has the table's name. -#}
{% macro drop_table(table) %}
    {% for existing in [load_relation(table)] | select %}
        {% call onefold.writing_to(table) %}{% do adapter.drop_relation(existing) %}{% endcall %}
    {% endfor %}
{% endmacro %}


{#- A transaction of DuckDB writes to one database, so a write to another gets its own. -#}
{% macro writing_to(table) %}
    {% set is_apart = table.database != (this if this is defined and this else onefold.ledger_table()).database %}
    {% do onefold.commit_transaction() if is_apart %}
    {% do caller() %}
    {% do onefold.commit_transaction() if is_apart %}
{% endmacro %}


{#- dbt refuses to commit unless a transaction is open, so one is before and afterwards. -#}
{% macro commit_transaction() %}
    {% do adapter.execute('select 1', auto_begin=true) %}
    {% do adapter.commit() %}
    {% do adapter.execute('select 1', auto_begin=true) %}
{% endmacro %}


{% macro is_among_tables(table, others) %}
    {{ return(table | string | lower in others | map('string') | map('lower')) }}
{% endmacro %}
