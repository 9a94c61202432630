{#- Checks an entity type's attributes, and adds "has_edges" and full edge thresholds.
    "known_types" collects each attribute name's type across entity types. -#}
{% macro complete_attributes(entity_type, edge_quality, known_types, path) %}
    {% for key in ('group_key', 'distinction_field') if entity_type[key] %}
        {% do onefold.require_known(entity_type[key], entity_type.attributes, 'attribute', path ~ '.' ~ key) %}
    {% endfor %}

    {% set types = onefold.attribute_types() %}
    {% for name, attribute in entity_type.attributes.items() %}
        {% set own_path = path ~ '.attributes.' ~ name %}
        {% do onefold._check_attribute_name(attribute, known_types, own_path) %}
        {% do known_types.update({name: attribute.type}) %}
        {% do onefold._complete_region(attribute, entity_type, own_path) %}

        {#- A tenant id is on very many records by design, so it is no identifier. -#}
        {% set has_edges = types[attribute.type].has_edges and attribute.match and name != entity_type.group_key %}
        {% if not has_edges and (attribute.allow or attribute.edge_quality) %}
            {% do onefold.refuse(own_path, 'allow and edge_quality apply only to an attribute that is matched on, of type ' ~ onefold.identifier_types() ~ '. Remove them.') %}
        {% endif %}

        {% set own = attribute.edge_quality or {} %}
        {% set limits = dict(edge_quality) %}
        {% for key in edge_quality if own.get(key) is not none %}
            {% do limits.update({key: own[key]}) %}
        {% endfor %}
        {% do attribute.update({
            'has_edges': has_edges,
            'edge_quality': limits,
            'allow': attribute.allow + own.get('allow', []),
        }) %}
    {% endfor %}
{% endmacro %}


{#- The types that have edges, in words. -#}
{% macro identifier_types() %}
    {% set names = onefold.attribute_types().items() | selectattr('1.has_edges') | map('first') | list %}
    {{ return(names[:-1] | join(', ') ~ ' or ' ~ names[-1]) }}
{% endmacro %}


{#- A region that names an attribute becomes "region_attribute", and the default takes its place. -#}
{% macro _complete_region(attribute, entity_type, path) %}
    {% set region = attribute.get('region') %}
    {% if region and (region in entity_type.attributes or region | length != 2) %}
        {% do onefold.require_known(region, entity_type.attributes, 'attribute', path ~ '.region', ' Or give a two-letter country code, such as US.') %}
        {% do attribute.update({'region_attribute': region, 'region': attribute.default_region}) %}
    {% elif attribute.get('default_region') %}
        {% do onefold.refuse(path ~ '.default_region', 'this is for rows whose own region is missing. Set region to the attribute that holds it, or give the code as region.') %}
    {% endif %}
{% endmacro %}


{% macro _check_attribute_name(attribute, known_types, path) %}
    {% set reserved = [
        'entity_type', 'entity_id', 'source_name', 'record_key', 'record_id', 'observation_id',
        'fingerprint', 'record_updated_at', 'record_sequence', 'reported_by', 'unknown_identifiers',
        'cluster_id', 'distinction_field', 'distinction_value', 'cleaning_digest', 'is_anonymous',
    ] %}
    {% if attribute.name | lower in reserved or (attribute.name | lower).startswith('_onefold') %}
        {% do onefold.refuse(path, "Onefold's own columns have this name. Rename the attribute, and point it at your column with the source's columns setting.") %}
    {% endif %}
    {% for name, type in known_types.items() if name | lower == attribute.name | lower %}
        {% if name != attribute.name %}
            {% do onefold.refuse(path, "this name differs from '" ~ name ~ "' only in letter case, which SQL ignores. Spell them alike, or rename one.") %}
        {% elif type != attribute.type %}
            {% do onefold.refuse(path, 'this is of type ' ~ attribute.type ~ ' here and ' ~ type ~ ' in another entity type. Give both one type, or rename one.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}
