{%- set anomalies = ref('onefold__distinction_records') -%}
{%- set observations = ref('onefold__observations') -%}
{%- set cleaned_records = ref('int_onefold__cleaned_records') -%}
{%- set clusters = ref('onefold__clusters') -%}

{{ onefold.constant_rows({
    'entity_type': 'string',
    'distinction_field': 'string',
    'record_count': 'bigint',
    'entity_count': 'bigint',
    'anomaly_count': 'bigint',
    'message': 'string',
}, []) }}

{%- for entity_type in onefold.distinguished_entity_types() %}
    union all
    {{ onefold.distinction_summary(
        entity_type, anomalies, observations, cleaned_records, clusters
    ) }}
{%- endfor %}
