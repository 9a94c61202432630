{#- On a warehouse that cannot run the package, its models only stand for the tables that
    `onefold build` publishes. They give dbt the lineage, the docs and the order of a build. -#}
{% macro is_other_warehouse() %}
    {{ return(target.type not in ('duckdb', 'spark', 'onefoldspark', 'databricks')) }}
{% endmacro %}


{#- The model that all others follow. -#}
{% macro first_stage() %}
    {{ return('int_onefold__last_build' if onefold.is_other_warehouse() else 'stg_onefold__source_shapes') }}
{% endmacro %}


{#- The first model's text. `onefold build` reads from it where dbt has found each input. -#}
{% macro list_inputs() %}
    {%- do config(enabled=onefold.is_other_warehouse()) %}
    {%- if onefold.is_other_warehouse() %}
        {%- do onefold.expose_settings_to_state() %}
        {{- onefold._inputs_under(onefold.settings(), []) }}
    {%- endif %}
{% endmacro %}


{% macro _inputs_under(setting, path) %}
    {%- if setting.get('function') in ('ref', 'source') and 'scope' in setting %}
-- {{ tojson([path, onefold.relation_of(setting) | string]) }}
    {%- else %}
        {%- for key, value in setting.items() if value is mapping %}
            {{- onefold._inputs_under(value, path + [key]) }}
        {%- endfor %}
    {%- endif %}
{%- endmacro %}


{#- In place of a model's materialization. A public table gets the user's hooks, grants and docs. -#}
{% macro report_published() %}
    {% set is_public = not model.name.startswith(('int_', 'stg_')) %}
    {% if model.name == onefold.first_stage() %}
        {% do log('Onefold: ' ~ onefold._age_of_last_build(), info=true) %}
    {% elif is_public %}
        {% do onefold.refuse_unpublished() if not dbt.load_relation(this) %}
        {% for hooks in (pre_hooks, post_hooks) %}
            {% for hook in hooks | list if hook.sql.startswith('{{ onefold.') %}
                {% do hooks.remove(hook) %}
            {% endfor %}
        {% endfor %}
        {% do onefold.begin_build() %}
        {% call statement('begin') %}select 1{% endcall %}
        {% do onefold.finish_build(this.incorporate(type='table')) %}
    {% endif %}
    {% do store_raw_result('main', message='as published' if is_public else 'not stored', code='KEEP', rows_affected=0) %}
    {{ return({'relations': []}) }}
{% endmacro %}


{% macro _age_of_last_build() %}
    {% set rows = dbt.run_query('select built_at from ' ~ this ~ ' where built_at is not null') if dbt.load_relation(this) else [] %}
    {% do onefold.refuse_unpublished() if not rows %}
    {% set built_at = rows[0][0] | string %}
    {% set age = run_started_at - modules.datetime.datetime.fromisoformat(built_at) %}
    {% set minutes = age.total_seconds() // 60 %}
    {% if age.total_seconds() < 1 %}
        {{ return('Published.') }}
    {% endif %}
    {{ return('the entities are those of {}, {:,.0f} h {:.0f} min ago. To resolve them again, run: onefold build'.format(built_at, minutes // 60, minutes % 60)) }}
{% endmacro %}


{% macro refuse_unpublished() %}
    {% do exceptions.raise_compiler_error(
        'Onefold: dbt cannot run the package on ' ~ target.type ~ ', and its tables are not published yet. '
        ~ "In place of dbt build, run: onefold build\nThe package's docs/warehouses.md says how to install it."
    ) %}
{% endmacro %}
