{%- set cleaned_records = ref('int_onefold__cleaned_records') -%}

{{ onefold.constant_rows({
    'entity_type': 'string',
    'record_id': 'string',
    'identifier_type': 'string',
    'identifier_value': 'string',
    'is_key': 'boolean',
    'reported_by': 'string[]',
    'most_neighbours': 'bigint',
}, []) }}

{%- for entity_type in onefold.settings().entity_types.values() %}
    union all
    {{ onefold.record_identifiers(entity_type, cleaned_records) }}
{%- endfor %}
