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
    {% set row = {'is': 'choice', 'of': onefold.row_strategies() | list} %}
    {{ return({
        'is': 'mapping',
        'default': {},
        'has': {
            'row': row,
            'default': field,
            'fields': {'is': 'named', 'of': field, 'default': {}},
            'groups': {'is': 'named', 'default': {}, 'of': {'is': 'mapping', 'has': {
                'fields': {'is': 'list', 'of': {'is': 'text'}, 'required': true},
                'row': dict(row, default='most_filled'),
            }}},
        },
    }) }}
{% endmacro %}


{#- Checks an entity type's survivorship. Without a "row", every attribute gets an entry in
    "fields", and "groups" becomes a list. -#}
{% macro complete_survivorship(entity_type, path) %}
    {% set rules, own_path = entity_type.survivorship, path ~ '.survivorship' %}
    {% if rules.row %}
        {% if rules.default or rules.fields or rules.groups %}
            {% do onefold.refuse(own_path, 'row takes one record whole, so default, fields and groups do not apply. Keep either row, or those.') %}
        {% endif %}
        {% do onefold._check_strategy({'strategy': rules.row}, none, entity_type, own_path ~ '.row') %}
        {{ return('') }}
    {% endif %}

    {% for name in rules.fields %}
        {% do onefold.require_known(name, entity_type.attributes, 'attribute', own_path ~ '.fields.' ~ name) %}
    {% endfor %}
    {% set grouped = onefold._grouped_fields(entity_type, own_path) %}
    {% do rules.update({'groups': rules.groups.values() | list + onefold._address_groups(entity_type, grouped)}) %}
    {% for name, attribute in entity_type.attributes.items() %}
        {% if name in grouped %}
            {% do rules.fields.update({name: {'strategy': none}}) %}
        {% elif name in rules.fields %}
            {% do onefold._check_strategy(rules.fields[name], attribute, entity_type, own_path ~ '.fields.' ~ name) %}
        {% elif rules.default %}
            {% do onefold._check_strategy(rules.default, attribute, entity_type, own_path ~ '.default') %}
        {% endif %}
        {% do rules.fields.setdefault(name, rules.default or {'strategy': 'most_frequent'}) %}
    {% endfor %}
{% endmacro %}


{#- Checks the user's groups, and gives each of their fields with its group's name. -#}
{% macro _grouped_fields(entity_type, path) %}
    {% set grouped = {} %}
    {% for group in entity_type.survivorship.groups.values() %}
        {% set own_path = path ~ '.groups.' ~ group.name %}
        {% do onefold._check_strategy({'strategy': group.row}, none, entity_type, own_path ~ '.row') %}
        {% for name in group.fields %}
            {% do onefold.require_known(name, entity_type.attributes, 'attribute', own_path ~ '.fields') %}
            {% if name in grouped or name in entity_type.survivorship.fields %}
                {% set other = "in the group '" ~ grouped[name] ~ "'" if name in grouped else 'under survivorship.fields' %}
                {% do onefold.refuse(own_path ~ '.fields', "'" ~ name ~ "' is also " ~ other ~ '. Keep it in one place.') %}
            {% endif %}
            {% do grouped.update({name: group.name}) %}
        {% endfor %}
    {% endfor %}
    {{ return(grouped) }}
{% endmacro %}


{#- The default group, if there is one. Where the user chose a strategy for the address,
    the address is its "leader", and the others come from the record that this takes. -#}
{% macro _address_groups(entity_type, grouped) %}
    {% set rules, attributes = entity_type.survivorship, entity_type.attributes.values() %}
    {% set addresses = attributes | selectattr('type', 'eq', 'address') | map(attribute='name') | list %}
    {% set areas = attributes | selectattr('type', 'in', ['postcode', 'locality']) | map(attribute='name')
        | reject('in', grouped) | reject('in', rules.fields) | list %}
    {% if addresses | length != 1 or addresses[0] in grouped or not areas %}
        {{ return([]) }}
    {% endif %}
    {% set is_led = addresses[0] in rules.fields or (rules.default and rules.default.strategy != 'most_frequent') %}
    {{ return([{'fields': addresses + areas, 'row': 'most_filled', 'leader': addresses[0] if is_led else none}]) }}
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
