{#- A condition on the crosswalk, from the vars of the analysis onefold__key_lookup. -#}
{% macro wanted_record() %}
    {% set key, source, entity_type = var('onefold_key', none), var('onefold_source', none), var('onefold_entity_type', none) %}

    {#- Other commands compile every analysis, and have no key to give. -#}
    {% if execute and flags.WHICH == 'show' %}
        {% set settings = onefold.settings() %}
        {% if key is not string %}
            {% do onefold.refuse('onefold_key', "give the key in quotes, since YAML reads 010 as 8: --vars '{onefold_key: \"010\"}'") %}
        {% endif %}
        {% if source is not none and settings.entity_types %}
            {% do onefold.require_known(source, onefold.all_sources(settings) | map(attribute='name') | unique | list, 'source', 'onefold_source') %}
        {% endif %}
        {% if entity_type is not none and settings.entity_types %}
            {% do onefold.require_known(entity_type, settings.entity_types, 'entity type', 'onefold_entity_type') %}
        {% endif %}
    {% endif %}

    {% set conditions = [] %}
    {% for column, value in {'record_key': key or '', 'source_name': source, 'entity_type': entity_type}.items() if value is not none %}
        {% do conditions.append(column ~ ' = ' ~ onefold.literal(value | string)) %}
    {% endfor %}
    {{ return(conditions | join(' and ')) }}
{% endmacro %}
