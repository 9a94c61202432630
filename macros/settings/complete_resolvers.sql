{#- Checks an entity type's resolvers, and names the one that makes the entities.

    A resolver's "own_matchers" are those that it weighs. Its "matchers" are all that
    its clusters rest on: also those of each resolver that its own go through. -#}
{% macro complete_resolvers(entity_type, path) %}
    {% set names = entity_type.resolvers | list %}
    {% if names | length > 1 and 'final' not in names %}
        {% do onefold.refuse(path ~ '.resolvers', "name the resolver that makes the entities 'final'.") %}
    {% endif %}
    {% do entity_type.update({'final_resolver': 'final' if 'final' in names else names[0]}) %}

    {% for name, matcher in entity_type.matchers.items() if matcher.through %}
        {% do onefold.require_known(matcher.through, names, 'resolver', path ~ '.matchers.' ~ name ~ '.through') %}
    {% endfor %}
    {% for name in names %}
        {% do onefold._complete_resolver(name, entity_type, path, trail=[]) %}
    {% endfor %}
    {% for name, matcher in entity_type.matchers.items() if matcher.through == entity_type.final_resolver %}
        {% do onefold.refuse(
            path ~ '.matchers.' ~ name ~ '.through',
            "'" ~ matcher.through ~ "' makes the entities, so nothing comes after it. Go through an earlier resolver."
        ) %}
    {% endfor %}
{% endmacro %}


{#- "trail" lists the resolvers and matchers that wait for this resolver. -#}
{% macro _complete_resolver(name, entity_type, path, trail) %}
    {% set resolver, step = entity_type.resolvers[name], "resolver '" ~ name ~ "'" %}
    {% set own_path = path ~ '.resolvers.' ~ name ~ '.matchers' %}
    {% if 'own_matchers' in resolver %}
        {{ return('') }}
    {% elif step in trail %}
        {% do onefold.refuse(
            own_path,
            'this is a cycle: ' ~ (trail[trail.index(step):] + [step]) | join(' needs ')
            ~ '. List for each resolver only the matchers that come before it. With no list, it uses them all.'
        ) %}
    {% endif %}

    {% set own = resolver.matchers or {}.fromkeys(entity_type.matchers) %}
    {% set all = dict(own) %}
    {% for matcher_name, least in own.items() %}
        {% do onefold.require_known(matcher_name, entity_type.matchers, 'matcher', own_path ~ '.' ~ matcher_name) %}
        {% set matcher = entity_type.matchers[matcher_name] %}
        {% if least is not none and least < matcher.least_score and matcher.kind != 'identifiers' %}
            {% do onefold.refuse(
                own_path ~ '.' ~ matcher_name,
                least ~ " is below the matcher's own threshold of " ~ matcher.least_score
                ~ '. Raise this, or lower the threshold of a composite or external matcher.'
            ) %}
        {% endif %}
        {% if matcher.through %}
            {% do onefold._complete_resolver(matcher.through, entity_type, path, trail + [step, "matcher '" ~ matcher_name ~ "'"]) %}
            {% for inherited, theirs in entity_type.resolvers[matcher.through].matchers.items() %}
                {% set both = [theirs, all.get(inherited, theirs)] %}
                {% do all.update({inherited: none if none in both else both | min}) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% do resolver.update({'own_matchers': own, 'matchers': all}) %}
{% endmacro %}
