{#- Whether a row of the observations comes from a source of events. -#}
{% macro is_event(observations) -%}
    {{ onefold.is_of_sources(onefold.sources_with('events'), observations ~ '.source_name', observations ~ '.entity_type') }}
{%- endmacro %}
