{#- dbt clone makes views, and passes no SQL for a Python model's, though compiled_code has it.
    dbt looks a macro up in the model's package first, so this one serves only ours. -#}
{% macro get_create_view_as_sql(relation, sql) %}
    {{ return(dbt.get_create_view_as_sql(relation, sql or compiled_code)) }}
{% endmacro %}
