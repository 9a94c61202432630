{#- A table that is rebuilt only when its SQL changes, and never from a partial run.
    The model must name the version of each of its inputs in its SQL. A Python model is rebuilt every time. -#}
{% materialization onefold_published, default, supported_languages=['sql', 'python'] %}
    {% set table, existing = this.incorporate(type='table'), load_cached_relation(this) %}
    {% set stamp = onefold.latest_stamps().get(model.name, {}) %}
    {% set is_sql = model.language == 'sql' %}
    {% set is_current = is_sql and stamp.get('code_digest') == onefold.code_digest() and not stamp.is_partial and not should_full_refresh() %}

    {% do onefold.begin_build() %}
    {% if existing is not none and existing.is_table and (is_current or onefold.is_partial_run()) %}
        {% do store_raw_result('main', message='unchanged', code='KEEP', rows_affected=0) %}
    {% elif is_sql %}
        {% do onefold.replace_table(table, compiled_code) %}
    {% else %}
        {% do onefold.require_current_stages() %}
        {% call statement('main', language='python') %}{{ onefold.python_drafting(table) }}{% endcall %}
        {% do onefold.swap_in(table) %}
    {% endif %}
    {{ return(onefold.finish_build(table)) }}
{% endmaterialization %}
