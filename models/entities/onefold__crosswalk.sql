{%- do onefold.require_current_stages() -%}
{%- set ledger = ref('onefold__ledger').render() -%}
{%- set observations = ref('onefold__observations') -%}
{%- set names = ['entity_type', 'source_name', 'record_key', 'record_id'] -%}

-- Rebuilt when this changes: {{ onefold.ledger_version(ledger) }}
-- or this: {{ onefold.version_of({observations: names}) }}

with observations as (
    select * from {{ observations }}
),

memberships as (
    select * from ({{ onefold.memberships(ledger) }})
    where valid_to_seq is null
)

select
    observations.entity_type,
    observations.source_name,
    observations.record_key,
    observations.record_id,
    memberships.entity_id
from observations
left join memberships
    on observations.record_id = memberships.record_id
