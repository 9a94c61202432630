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
    {% set used = entity_type.resolvers.values() | map(attribute='own_matchers') | map('list') | sum(start=[]) %}
    {% for name in entity_type.matchers if name not in used %}
        {% do onefold.refuse(
            path ~ '.matchers.' ~ name,
            "no resolver uses the matcher '" ~ name ~ "', so its matches would be dropped. Remove it, or add \"" ~ name
            ~ ': null" to resolvers.' ~ entity_type.final_resolver ~ '.matchers, which takes it at its own threshold.'
        ) %}
    {% endfor %}
{% endmacro %}


{#- Says which sources no matcher behind the entities compares. That may be meant, so it is no error. -#}
{% macro log_unmatched_sources() %}
    {% for entity_type in onefold.settings().entity_types.values() %}
        {% set used = entity_type.resolvers[entity_type.final_resolver].matchers %}
        {% for source in entity_type.sources.values() %}
            {% for matcher in entity_type.matchers.values() if matcher.name in used and onefold._compares(matcher, source) %}
            {% else %}
                {% do log(
                    "Onefold: no matcher covers the source '" ~ source.name ~ "' of '" ~ entity_type.name ~ "', so its records are "
                    ~ "joined only by judgements. To match them, the final resolver needs a matcher that has this source and one of its attributes.",
                    info=true,
                ) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _compares(matcher, source) %}
    {% set attributes = matcher.get('attributes') or matcher.get('target_fields', []) | map(attribute='field_name') | list %}
    {% set has_attribute = not attributes or attributes | select('in', source.attributes) | list %}
    {{ return(source.name in matcher.left + matcher.right and has_attribute) }}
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
