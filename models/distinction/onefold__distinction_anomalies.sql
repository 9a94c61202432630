with anomalies as (
    select * from {{ ref('onefold__distinction_records') }}
),

observations as (
    select * from {{ ref('onefold__observations') }}
),

cleaned_records as (
    select * from {{ ref('int_onefold__cleaned_records') }}
),

clusters as (
    select * from {{ ref('onefold__clusters') }}
    where is_final
)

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
        entity_type, 'anomalies', 'observations', 'cleaned_records', 'clusters'
    ) }}
{%- endfor %}
