{#- What dbt does around any model's build: hooks, grants and docs, in one transaction. -#}
{% macro around_build(relation, existing) %}
    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% call statement('begin') %} select 1 {% endcall %}
    {% do run_hooks(pre_hooks, inside_transaction=true) %}
    {% do caller() %}
    {% do run_hooks(post_hooks, inside_transaction=true) %}
    {% do apply_grants(relation, config.get('grants'), should_revoke=existing is not none) %}
    {% do persist_docs(relation, model) %}
    {% do adapter.commit() %}
    {% do run_hooks(post_hooks, inside_transaction=false) %}
{% endmacro %}
