{#- The "survivorship" setting, in the notation of conform(). -#}
{% macro survivorship_schema() %}
    {% set field = {
        'is': 'mapping',
        'shorthand': 'strategy',
        'has': {
            'strategy': {'is': 'choice', 'default': 'source_priority', 'of': onefold.field_strategies() | list},
            'source_priority': {'is': 'list', 'of': {'is': 'text'}},
        },
    } %}
    {{ return({
        'is': 'mapping',
        'default': {},
        'has': {
            'row': {'is': 'choice', 'of': onefold.row_strategies() | list},
            'default': field,
            'fields': {'is': 'named', 'of': field, 'default': {}},
        },
    }) }}
{% endmacro %}


{#- Checks an entity type's survivorship. Without a "row", every attribute gets an entry in "fields". -#}
{% macro complete_survivorship(entity_type, path) %}
    {% set rules, own_path = entity_type.survivorship, path ~ '.survivorship' %}
    {% if rules.row %}
        {% if rules.default or rules.fields %}
            {% do onefold.refuse(own_path, 'row takes one record whole, so default and fields do not apply. Keep either row, or those two.') %}
        {% endif %}
        {% do onefold._check_strategy({'strategy': rules.row}, none, entity_type, own_path ~ '.row') %}
        {{ return('') }}
    {% endif %}

    {% for name in rules.fields %}
        {% do onefold.require_known(name, entity_type.attributes, 'attribute', own_path ~ '.fields.' ~ name) %}
    {% endfor %}
    {% for name, attribute in entity_type.attributes.items() %}
        {% if name in rules.fields %}
            {% do onefold._check_strategy(rules.fields[name], attribute, entity_type, own_path ~ '.fields.' ~ name) %}
        {% elif rules.default %}
            {% do onefold._check_strategy(rules.default, attribute, entity_type, own_path ~ '.default') %}
        {% endif %}
        {% do rules.fields.setdefault(name, rules.default or {'strategy': 'most_frequent'}) %}
    {% endfor %}
{% endmacro %}


{% macro _check_strategy(rule, attribute, entity_type, path) %}
    {% if rule.strategy == 'source_priority' %}
        {% if not rule.source_priority %}
            {% do onefold.refuse(path, 'list the sources, best first, as in {source_priority: [' ~ entity_type.sources | join(', ') ~ ']}.') %}
        {% endif %}
        {% for source in rule.source_priority %}
            {% do onefold.require_known(source, entity_type.sources, 'source', path ~ '.source_priority') %}
        {% endfor %}
    {% elif rule.source_priority %}
        {% do onefold.refuse(path, 'give either ' ~ rule.strategy ~ ' or source_priority, not both.') %}
    {% elif rule.strategy == 'average' and attribute.type != 'number' %}
        {% do onefold.refuse(path, "average needs a number, but '" ~ attribute.name ~ "' is of type " ~ attribute.type ~ '. Give it another strategy under fields.') %}
    {% elif rule.strategy == 'most_recent' and not entity_type.sources.values() | selectattr('updated_at') | list %}
        {% do onefold.refuse(path, 'most_recent needs updated_at on a source. Name the column that says when a row changed, or choose another strategy.') %}
    {% endif %}
{% endmacro %}
