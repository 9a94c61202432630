{#- The matchers behind the entities, each with its resolver's least score, if that sets one. -#}
{% macro linking_matchers(settings) %}
    {% set rows = [] %}
    {% for entity_type in settings.entity_types.values() %}
        {% for name, least in entity_type.resolvers[entity_type.final_resolver].matchers.items() %}
            {% do rows.append({'entity_type': entity_type.name, 'matcher': name, 'least_score': least}) %}
        {% endfor %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}
