{#- The fits behind the last accepted build. No model owns the table, so no flag drops it. -#}
{% macro stored_fit_table() %}
    {{ return(onefold.table_beside('int_onefold__matching', 'int_onefold__stored_fit')) }}
{% endmacro %}


{#- That table, or none. With no transactions, a build that is killed as it swaps leaves the draft. -#}
{% macro stored_fits() %}
    {% set table = onefold.stored_fit_table() %}
    {{ return(load_relation(table) or load_relation(onefold.draft_of(table))) }}
{% endmacro %}


{#- The ledger's post-hook. A build that a gate or the guard stops leaves the old fits. -#}
{% macro store_fit() %}
    {% set fits = ref('int_onefold__fit').render() %}
    {% if execute and not onefold.is_partial_run() %}
        {% do onefold.replace_stored_fit('select * from ' ~ fits) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{% macro replace_stored_fit(query) %}
    {% set table = onefold.stored_fit_table() %}
    {% do onefold.run_statements(
        'store_fit',
        ['create schema if not exists ' ~ table.without_identifier()] + onefold.filling_statements(onefold.draft_of(table), query),
    ) %}
    {% do onefold.swap_in(table) %}
    {% do adapter.cache_added(table) %}
{% endmacro %}
