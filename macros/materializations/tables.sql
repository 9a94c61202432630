{% macro create_empty_table(table, columns) %}
    {% do onefold.run_statements('create_empty_table', [
        'create schema if not exists ' ~ table.without_identifier(), onefold.table_definition(table, columns),
    ]) %}
    {% do adapter.cache_added(table) %}
{% endmacro %}


{#- Makes the current model's table anew, from a query that may read the old one. -#}
{% macro replace_table(table, query) %}
    {% if config.get('sql_header') %}
        {% do run_query(config.get('sql_header')) %}
    {% endif %}
    {% if config.get('contract').enforced %}
        {% do get_assert_columns_equivalent(query) %}
    {% endif %}
    {% do onefold.run_statements('main', onefold.filling_statements(onefold.draft_of(table), query)) %}
    {% do onefold.swap_in(table) %}
    {% do create_indexes(table) if config.get('indexes') %}
{% endmacro %}


{#- The current Python model's code, which fills the table's draft.
    dbt runs Python only from a statement in the materialization itself. -#}
{% macro python_drafting(table) -%}
    {{ compiled_code }}{{ onefold.python_table_writer(onefold.draft_of(table)) }}
{%- endmacro %}


{% macro draft_of(table) %}
    {{ return(table.incorporate(path={'identifier': table.identifier ~ '__dbt_tmp'})) }}
{% endmacro %}


{#- Puts a table's finished draft in its place. -#}
{% macro swap_in(table) %}
    {% do onefold.drop_if_other_type(table) %}
    {% do onefold.run_statements('swap_in', [
        'drop table if exists ' ~ table, onefold.renaming_statement(onefold.draft_of(table), table),
    ]) %}
{% endmacro %}
