{#- A table that is rebuilt only when its SQL changes, and never from a partial run.
    The model must name the version of each of its inputs in its SQL. -#}
{% materialization onefold_published, default %}
    {% set existing = load_cached_relation(this) %}
    {% set stamp = onefold.latest_stamps().get(model.name, {}) %}
    {% set is_current = stamp.get('code_digest') == onefold.code_digest() and not stamp.is_partial and not should_full_refresh() %}
    {% if existing is none or not existing.is_table or not (is_current or onefold.is_partial_run()) %}
        {{ return(onefold.materialize_table()) }}
    {% endif %}

    {% call onefold.around_build(existing, existing) %}
        {% do store_raw_result('main', message='unchanged', code='KEEP', rows_affected=0) %}
    {% endcall %}
    {{ return({'relations': [existing]}) }}
{% endmaterialization %}
