{#- dbt looks a macro up in the node's own package first, so these replace dbt's for ours alone. -#}

{#- On another warehouse the models compile as if nothing were built, and send it none of their SQL. -#}
{% macro load_relation(relation) %}
    {{ return(none if onefold._is_kept_from_warehouse() else load_cached_relation(relation)) }}
{% endmacro %}


{% macro run_query(sql) %}
    {{ return(dbt.run_query('select 1 as one limit 0' if onefold._is_kept_from_warehouse() else sql)) }}
{% endmacro %}


{#- Once a model is compiled, the queries are those of the user's hooks and grants. -#}
{% macro _is_kept_from_warehouse() %}
    {% if not (execute and onefold.is_other_warehouse()) %}
        {{ return(false) }}
    {% elif flags.WHICH == 'run-operation' %}
        {% do exceptions.raise_compiler_error(
            'Onefold: dbt cannot run this on ' ~ target.type ~ '. In place of dbt run-operation, use: onefold run-operation'
        ) %}
    {% endif %}
    {{ return(not model.compiled) }}
{% endmacro %}


{#- There, a test has the failing rows that it had in the last `onefold build`.
    One with no parent may run before that has finished, and so is left to it. -#}
{% macro get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) %}
    {% if onefold.is_other_warehouse() %}
        {% set main_sql = onefold._recorded_failures() if model.depends_on.nodes else 'select 1 as one limit 0' %}
    {% endif %}
    {{ return(dbt.get_test_sql(main_sql, fail_calc, warn_if, error_if, limit)) }}
{% endmacro %}


{% macro _recorded_failures() %}
    {% for deferred in (false, true) %}
        {% set table = onefold.table_beside(onefold.first_stage(), 'int_onefold__test_failures', deferred) %}
        {% if table and dbt.load_relation(table) %}
            {{ return('select * from ' ~ table ~ ' where test_name = ' ~ onefold.literal(model.name)) }}
        {% endif %}
    {% endfor %}
    {% do onefold.refuse_unpublished() %}
{% endmacro %}


{% macro should_store_failures() %}
    {{ return(not onefold.is_other_warehouse() and dbt.should_store_failures()) }}
{% endmacro %}
