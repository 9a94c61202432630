{#- A view, replaced in one statement. dbt's own takes four, and twice the time. -#}
{% materialization onefold_view, default %}
    {% do return(onefold.report_published()) if onefold.is_other_warehouse() %}
    {% set view = this.incorporate(type='view') %}
    {% do onefold.begin_build() %}
    {% do onefold.drop_if_other_type(view) %}
    {% call statement('main') %}
        {{ config.get('sql_header') or '' }}
        create or replace view {{ view }} as (
            {{ onefold.contracted(compiled_code) }}
        )
    {% endcall %}
    {{ return(onefold.finish_build(view)) }}
{% endmaterialization %}
