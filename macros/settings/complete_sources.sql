{#- Checks an entity type's sources, and replaces each "relation" with its parsed call.
    Those with the role "lookup" move to "lookups", where no stage of the resolution sees them. -#}
{% macro complete_sources(entity_type, path) %}
    {% for name, source in entity_type.sources.items() %}
        {% set own_path = path ~ '.sources.' ~ name %}
        {% set attributes = source.attributes or entity_type.attributes | list %}
        {% for attribute in attributes if attribute not in entity_type.attributes %}
            {% do onefold.require_known(attribute, entity_type.attributes, 'attribute', own_path ~ '.attributes') %}
        {% endfor %}

        {% set is_long = source.layout == 'identifiers' %}
        {% set inputs = ['edge_id', 'entity_type', 'identifier_type', 'identifier_value', 'source'] if is_long else attributes %}
        {% for input in source.columns if input not in inputs %}
            {% do onefold.require_known(input, inputs, 'column' if is_long else 'attribute of this source', own_path ~ '.columns.' ~ input) %}
        {% endfor %}
        {% set columns = {} %}
        {% for input in inputs %}
            {% do columns.update({input: source.columns.get(input)}) %}
        {% endfor %}

        {% do source.update({
            'entity_type': entity_type.name,
            'path': own_path,
            'relation': onefold.parse_relation(source.relation, own_path ~ '.relation'),
            'attributes': attributes,
            'columns': columns,
            'events': source.events or is_long,
        }) %}
    {% endfor %}

    {% do entity_type.update({'lookups': {}}) %}
    {% for source in entity_type.sources.values() | selectattr('role', 'eq', 'lookup') | list %}
        {% do entity_type.lookups.update({source.name: entity_type.sources.pop(source.name)}) %}
    {% endfor %}
    {% if not entity_type.sources %}
        {% do onefold.refuse(path ~ '.sources', 'every source has role: lookup, so there are no entities to look in. Add one without it.') %}
    {% endif %}
{% endmacro %}


{#- Parsed and not rendered, so that a setting cannot run as Jinja. -#}
{% macro parse_relation(text, path) %}
    {% set name = '\\s*[\'"]([^\'"]+)[\'"]\\s*' %}
    {% set version = '\\s*v(?:ersion)?\\s*=\\s*[\'"]?([\\w.]+)[\'"]?\\s*' %}
    {% set call = modules.re.fullmatch(
        '[{\\s]*(ref|source)\\s*\\(' ~ name ~ '(?:,' ~ name ~ ')?(?:,' ~ version ~ ')?\\)[}\\s]*', text
    ) %}
    {% if not call or (call[1] == 'source' and not call[3]) %}
        {% do onefold.refuse(path, "expected \"ref('model')\" or \"source('name', 'table')\", but found " ~ text | pprint ~ '.') %}
    {% endif %}
    {{ return({
        'function': call[1],
        'scope': call[2] if call[3] else project_name,
        'name': call[3] or call[2],
        'version': call[4],
    }) }}
{% endmacro %}


{% macro relation_of(call) %}
    {% if call.function == 'source' %}
        {{ return(source(call.scope, call.name)) }}
    {% endif %}
    {{ return(ref(call.scope, call.name, v=call.version)) }}
{% endmacro %}
