{#- Checks an entity type's matchers, and gives each its "left" and "right" sources and
    the "least_score" at which it keeps a pair. -#}
{% macro complete_matchers(entity_type, path) %}
    {% for name, matcher in entity_type.matchers.items() %}
        {% set own_path = path ~ '.matchers.' ~ name %}
        {% do onefold._complete_sides(matcher, entity_type, own_path) %}
        {% if matcher.kind == 'identifiers' %}
            {% do onefold._complete_identifiers(matcher, entity_type, own_path) %}
        {% elif matcher.kind == 'learned' %}
            {% do onefold._complete_learned(matcher, entity_type, own_path) %}
        {% elif matcher.kind == 'external' %}
            {% do matcher.update({
                'relation': onefold.parse_relation(matcher.relation, own_path ~ '.relation'),
                'least_score': matcher.threshold,
            }) %}
        {% else %}
            {% do onefold._complete_composite(matcher, entity_type, own_path) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro _complete_sides(matcher, entity_type, path) %}
    {% for key in ('sources', 'left', 'right') %}
        {% for source in matcher[key] or [] %}
            {% do onefold.require_known(source, entity_type.sources, 'source', path ~ '.' ~ key) %}
        {% endfor %}
    {% endfor %}
    {% if matcher.left or matcher.right %}
        {% if matcher.sources or not (matcher.left and matcher.right) %}
            {% do onefold.refuse(path, 'give either sources, or both left and right.') %}
        {% endif %}
        {% for source in matcher.left if source in matcher.right %}
            {% do onefold.refuse(path, "source '" ~ source ~ "' is on both sides. To match within it too, use sources.") %}
        {% endfor %}
    {% else %}
        {% set sources = matcher.sources or entity_type.sources | list %}
        {% do matcher.update({'left': sources, 'right': sources}) %}
    {% endif %}
{% endmacro %}


{% macro _complete_identifiers(matcher, entity_type, path) %}
    {% set identifiers = entity_type.attributes.values() | selectattr('has_edges') | map(attribute='name') | list %}
    {% set attributes = matcher.attributes or identifiers | reject('eq', entity_type.distinction_field) | list %}
    {% if not attributes %}
        {% do onefold.refuse(path, 'there is no attribute of type ' ~ onefold.identifier_types() ~ ' to join on. Add one, or use a matcher of another kind.') %}
    {% endif %}
    {% for name in attributes if name not in identifiers %}
        {% do onefold._require_matched(name, entity_type, path ~ '.attributes') %}
        {% do onefold.refuse(path ~ '.attributes', "'" ~ name ~ "' is not of type " ~ onefold.identifier_types() ~ ", or is the group_key. Change its type, or make it an exact field of a composite matcher.") %}
    {% endfor %}
    {% do matcher.update({'attributes': attributes, 'least_score': 1}) %}
{% endmacro %}


{% macro _complete_learned(matcher, entity_type, path) %}
    {% set attributes = (matcher.attributes or onefold.objective_attributes(entity_type)) | unique | list %}
    {% if not attributes %}
        {% do onefold.refuse(path, 'there is no attribute to compare. Add one, or remove a match: false.') %}
    {% endif %}
    {% for name in matcher.attributes or [] %}
        {% do onefold._require_matched(name, entity_type, path ~ '.attributes') %}
    {% endfor %}
    {% for name in matcher.blocking_keys | sum(start=[]) %}
        {% do onefold.require_known(name, attributes, 'attribute of this matcher', path ~ '.blocking_keys') %}
    {% endfor %}
    {% do matcher.update({'attributes': attributes, 'least_score': 0.5}) %}
{% endmacro %}


{% macro _complete_composite(matcher, entity_type, path) %}
    {% for field in matcher.target_fields %}
        {% set own_path = path ~ '.target_fields[' ~ loop.index0 ~ ']' %}
        {% do onefold._require_matched(field.field_name, entity_type, own_path ~ '.field_name') %}
        {% set completed = onefold.target_field_for(entity_type.attributes[field.field_name], field, own_path) %}
        {% if completed is string %}
            {% do exceptions.raise_compiler_error(completed) %}
        {% endif %}
        {% do field.update(completed) %}
    {% endfor %}
    {% do onefold.require_weight(matcher.target_fields, path ~ '.target_fields') %}
    {% do matcher.update({'least_score': matcher.composite_match_threshold}) %}
{% endmacro %}


{% macro require_weight(target_fields, path) %}
    {% set scored = target_fields | rejectattr('match_type', 'eq', 'exact') | list %}
    {% if scored and not scored | sum(attribute='weight') %}
        {% do onefold.refuse(path, 'every weight is 0. Give a field a weight, or keep only the exact fields.') %}
    {% endif %}
{% endmacro %}


{#- The field with the match type that it has on this attribute, or the text of its refusal. -#}
{% macro target_field_for(attribute, field, path) %}
    {% set kind = onefold.attribute_types()[attribute.type].compared_as %}
    {% set match_types = onefold.match_types() %}
    {% set suitable = [] %}
    {% for name, match_type in match_types.items() if kind in match_type.suits %}
        {% do suitable.append(name) %}
    {% endfor %}
    {% set chosen = field.match_type or ('granularity' if field.granularity and kind == 'datetime' else suitable[0]) %}
    {% if chosen not in suitable %}
        {{ return(onefold.refusal(path ~ '.match_type', chosen ~ ' does not suit a ' ~ kind ~ ' field. Choose from: ' ~ suitable | join(', ') ~ '.')) }}
    {% endif %}
    {% for name, other in match_types.items() %}
        {% for option in other.options if field[option] and option not in match_types[chosen].options %}
            {{ return(onefold.refusal(
                path ~ '.' ~ option,
                'this is an option of match_type ' ~ name ~ ', but this ' ~ kind ~ ' field has ' ~ chosen
                ~ '. Remove it, or change the type of the field or of its match.'
            )) }}
        {% endfor %}
    {% endfor %}
    {% if chosen == 'granularity' and not field.granularity %}
        {{ return(onefold.refusal(path ~ '.granularity', 'this setting is required. Choose from: Day, Week, Month, Year.')) }}
    {% endif %}
    {{ return(dict(field, match_type=chosen)) }}
{% endmacro %}


{% macro _require_matched(name, entity_type, path) %}
    {% do onefold.require_known(name, entity_type.attributes, 'attribute', path) %}
    {% if not entity_type.attributes[name].match %}
        {% do onefold.refuse(path, "'" ~ name ~ "' has match: false, so it is never compared. Remove one of the two.") %}
    {% endif %}
{% endmacro %}
