{#- What dbt does around any model's build: hooks, grants and docs, in one transaction. -#}

{% macro begin_build() %}
    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% do run_hooks(pre_hooks, inside_transaction=true) %}
{% endmacro %}


{#- Returns what a materialization must return. -#}
{% macro finish_build(relation) %}
    {% do run_hooks(post_hooks, inside_transaction=true) %}
    {% if config.get('grants') %}
        {% do apply_grants(relation, config.get('grants'), should_revoke=true) %}
    {% endif %}
    {% if config.get('persist_docs') %}
        {% do persist_docs(relation, model) %}
    {% endif %}
    {% do adapter.commit() %}
    {% do run_hooks(post_hooks, inside_transaction=false) %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}


{#- The current model's query, with exactly the columns and types of its contract if it has one.
    That they are the query's own is no matter of a user's data, so only the demo has dbt check it. -#}
{% macro contracted(query) %}
    {% if not config.get('contract').enforced %}
        {{ return(query) }}
    {% endif %}
    {% do get_assert_columns_equivalent(query) if project_name == 'onefold' %}
    select
        {%- for column in model.columns.values() %}
        cast({{ column.name }} as {{ column.data_type }}) as {{ column.name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from ({{ query }}
    )
{% endmacro %}


{#- "create or replace" cannot put a table in a view's place, nor a view in a table's. -#}
{% macro drop_if_other_type(relation) %}
    {% set existing = load_cached_relation(relation) %}
    {% if existing is not none and existing.type != relation.type %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}
{% endmacro %}
