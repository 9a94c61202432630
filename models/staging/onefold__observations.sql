{{ config(
    pre_hook="{{ onefold.require_valid_keys(ref('stg_onefold__records')) }}"
) }}

{%- set attributes = onefold.settings().attribute_types %}
{%- set records = ref('stg_onefold__records') %}

with identified as (
    {{ onefold.identified_records(records) }}
),

hashed as (
    select
        *,
        {{ onefold.fingerprint(attributes, records.render()) }} as fingerprint
    from identified
)

select
    entity_type,
    source_name,
    record_key,
    record_id,
    md5(record_id || fingerprint) as observation_id,
    fingerprint,
    {%- for name in attributes %}
        {{ onefold.quoted(name) }},
    {%- endfor %}
    record_updated_at,
    record_sequence,
    reported_by
from hashed
