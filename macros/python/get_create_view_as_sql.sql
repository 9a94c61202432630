{#- dbt clone makes views. It passes no SQL for a Python model's, though compiled_code has it, and holds
    the ledger's to a contract whose timestamp Spark names otherwise.
    dbt looks a macro up in the model's package first, so this one serves only ours. -#}
{% macro get_create_view_as_sql(relation, sql) %}
    {% if onefold.is_cloning() %}
        {{ return('create or replace view ' ~ relation ~ ' as ' ~ compiled_code) }}
    {% endif %}
    {{ return(dbt.get_create_view_as_sql(relation, sql)) }}
{% endmacro %}
