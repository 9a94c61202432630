{#- Whether a row of the observations comes from a source of events. -#}
{% macro is_event(observations) -%}
    (
        false
        {%- for source in onefold.all_sources(onefold.settings()) if source.events %}
        or (
            {{ observations }}.entity_type = {{ onefold.literal(source.entity_type) }}
            and {{ observations }}.source_name = {{ onefold.literal(source.name) }}
        )
        {%- endfor %}
    )
{%- endmacro %}
