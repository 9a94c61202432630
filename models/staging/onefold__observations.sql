{{ config(
    pre_hook="{{ onefold.require_valid_keys(ref('stg_onefold__records')) }}"
) }}

{%- set attributes = onefold.settings().attribute_types | list %}
{%- set records = ref('stg_onefold__records') %}
{%- set types = onefold.column_types(records.render()) %}
{%- set columns = ['entity_type', 'source_name', 'record_key'] + attributes
    + ['record_updated_at', 'record_sequence', 'reported_by'] %}

with identified as (
    {{ onefold.identified_records(records) }}
),

changed as (
    {%- if onefold.is_updating(types) %}
        {{ onefold.changed_rows('identified', this, 'record_id', columns) }}
    {%- else %}
        select * from identified
    {%- endif %}
),

hashed as (
    select
        *,
        {{ onefold.fingerprint(attributes, types) }} as fingerprint
    from changed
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
