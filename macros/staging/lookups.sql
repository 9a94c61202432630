{#- The settings, in which each entity type has its look-up sources and no others. -#}
{% macro with_lookups_as_sources(settings) %}
    {% for entity_type in settings.entity_types.values() %}
        {% do entity_type.update({'sources': entity_type.lookups}) %}
    {% endfor %}
    {{ return(settings) }}
{% endmacro %}


{% macro all_lookups() %}
    {{ return(onefold.all_sources(onefold.with_lookups_as_sources(onefold.settings()))) }}
{% endmacro %}


{% macro require_valid_lookup_keys(records) %}
    {{ return(onefold.require_valid_keys(records) if onefold.all_lookups() else '') }}
{% endmacro %}
