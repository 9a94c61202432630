{#- The arguments of the entity_resolution test, checked and completed as a composite matcher.

    Only the library sees the columns' types, since an ephemeral model cannot be described.
    So each field is completed for every kind of column, and the library picks one. -#}
{% macro standalone_check(arguments) %}
    {% set path = 'entity_resolution.arguments' %}
    {% set entity_type = onefold.settings_schema().has.entity_types.of.has %}
    {% set check = onefold.conform(arguments, {'is': 'mapping', 'has': dict(
        entity_type.matchers.of.also_has.composite,
        distinction_field=dict(entity_type.distinction_field, required=true),
        filter=entity_type.sources.of.has.filter,
        attributes={'is': 'named', 'of': entity_type.attributes.of, 'default': {}},
    )}, path) %}

    {% set names = check.target_fields | map(attribute='field_name') | list + [check.distinction_field] %}
    {% for name, attribute in check.attributes.items() %}
        {% set own_path = path ~ '.attributes.' ~ name %}
        {% do onefold.require_known(name, names, 'field', own_path) %}
        {% if attribute.unique or attribute.limit or attribute.local_only or attribute.allow or attribute.edge_quality or not attribute.match %}
            {% do onefold.refuse(own_path, 'only the type and its cleaning apply in this test. Remove the other options.') %}
        {% endif %}
    {% endfor %}
    {% do onefold.require_weight(check.target_fields, path ~ '.target_fields') %}

    {% set targets = [] %}
    {% for field in check.target_fields %}
        {% set own_path = path ~ '.target_fields[' ~ loop.index0 ~ ']' %}
        {% set text_type = 'category' if field.match_type == 'exact' else 'text' %}
        {% set readings = {} %}
        {% for kind, attribute in onefold._attributes_by_kind(field.field_name, text_type, check).items() %}
            {% set completed = onefold.target_field_for(attribute, field, own_path) %}
            {% do readings.update({kind: completed if completed is string else {'attribute': attribute, 'field': completed}}) %}
        {% endfor %}
        {% if not readings.values() | select('mapping') | list %}
            {% do exceptions.raise_compiler_error(readings.values() | unique | join('\n')) %}
        {% endif %}
        {% do targets.append(readings) %}
    {% endfor %}

    {{ return(dict(
        check,
        columns=names,
        targets=targets,
        distinction=onefold._attributes_by_kind(check.distinction_field, 'identifier', check),
    )) }}
{% endmacro %}


{% macro _attributes_by_kind(name, text_type, check) %}
    {% set rule = onefold.settings_schema().has.entity_types.of.has.attributes.of %}
    {% set attributes = {} %}
    {% for kind, type in {'string': text_type, 'number': 'number', 'datetime': 'datetime'}.items() %}
        {% set attribute = check.attributes.get(name) or onefold.conform(type, rule, name) %}
        {% do attributes.update({kind: dict(attribute, name=name, has_edges=false)}) %}
    {% endfor %}
    {{ return(attributes) }}
{% endmacro %}
