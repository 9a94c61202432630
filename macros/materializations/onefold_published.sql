{#- A table that is rebuilt only when its SQL changes, and never from a partial run.
    The model must name the version of each of its inputs in its SQL. -#}
{% materialization onefold_published, default %}
    {% set table, existing = this.incorporate(type='table'), load_cached_relation(this) %}
    {% set stamp = onefold.latest_stamps().get(model.name, {}) %}
    {% set is_current = stamp.get('code_digest') == onefold.code_digest() and not stamp.is_partial and not should_full_refresh() %}

    {% do onefold.begin_build() %}
    {% if existing is not none and existing.is_table and (is_current or onefold.is_partial_run()) %}
        {% do store_raw_result('main', message='unchanged', code='KEEP', rows_affected=0) %}
    {% else %}
        {% do onefold.replace_table(table, compiled_code) %}
    {% endif %}
    {{ return(onefold.finish_build(table)) }}
{% endmaterialization %}
