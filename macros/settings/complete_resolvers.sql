{#- Checks an entity type's resolvers, and names the one that makes the entities. -#}
{% macro complete_resolvers(entity_type, path) %}
    {% for name, resolver in entity_type.resolvers.items() %}
        {% for matcher, least in (resolver.matchers or {}).items() %}
            {% set own_path = path ~ '.resolvers.' ~ name ~ '.matchers.' ~ matcher %}
            {% do onefold.require_known(matcher, entity_type.matchers, 'matcher', own_path) %}
            {% set own = entity_type.matchers[matcher] %}
            {% if least < own.least_score and own.kind != 'identifiers' %}
                {% do onefold.refuse(own_path, least ~ " is below the matcher's own threshold of " ~ own.least_score ~ '. Raise this, or lower the threshold of a composite matcher.') %}
            {% endif %}
        {% endfor %}
        {% do resolver.update({'matchers': resolver.matchers or {}.fromkeys(entity_type.matchers)}) %}
    {% endfor %}

    {% set names = entity_type.resolvers | list %}
    {% if names | length > 1 and 'final' not in names %}
        {% do onefold.refuse(path ~ '.resolvers', "name the resolver that makes the entities 'final'.") %}
    {% endif %}
    {% do entity_type.update({'final_resolver': 'final' if 'final' in names else names[0]}) %}
{% endmacro %}
