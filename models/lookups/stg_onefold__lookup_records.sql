{%- set settings = onefold.with_lookups_as_sources(onefold.settings()) -%}
{%- set names = ['entity_type', 'source_name', 'record_key'] -%}

with records as (
    {{ onefold.source_records(
        settings, ref('stg_onefold__source_shapes').render()
    ) }}
)

select
    *,
    {{ onefold.hash_of(["'lookup'"] + names) }} as record_id
from records
