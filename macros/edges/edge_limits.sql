{#- A row for each attribute that has edges, with its thresholds.

    An identifier is filtered above "filter_threshold" and fails the test above
    "test_threshold". Either is null where it does not apply. -#}
{% macro edge_limits() %}
    {%- set rows = [] %}
    {%- for entity_type in onefold.settings().entity_types.values() %}
        {%- set joined_on = entity_type.matchers.values() | selectattr('kind', 'eq', 'identifiers') | sum('attributes', []) %}
        {%- for attribute in entity_type.attributes.values() if attribute.has_edges %}
            {%- set limits = attribute.edge_quality %}
            {%- set filters = [limits.error_threshold] * limits.error_autofilter + [limits.critical_threshold] * limits.critical_autofilter %}
            {%- do rows.append(dict(
                limits,
                entity_type=entity_type.name,
                identifier_type=attribute.name,
                filter_threshold=filters | min if filters else none,
                test_threshold=limits.error_threshold if attribute.name in joined_on else none,
            )) %}
        {%- endfor %}
    {%- endfor %}
    {{- onefold.constant_rows({
        'entity_type': 'string',
        'identifier_type': 'string',
        'critical_threshold': 'bigint',
        'error_threshold': 'bigint',
        'warning_threshold': 'bigint',
        'filter_threshold': 'bigint',
        'test_threshold': 'bigint',
    }, rows) }}
{% endmacro %}
