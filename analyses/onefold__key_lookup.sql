-- The records of the same entity as the key in the var onefold_key.
-- The vars onefold_source and onefold_entity_type say whose key it is.

{%- set wanted = onefold.wanted_record() %}

with crosswalk as (
    select
        records.*,
        {{ onefold.is_event('records') }} as is_event
    from {{ ref('onefold__crosswalk') }} as records
),

wanted as (
    select * from crosswalk
    where {{ wanted }}
)

select
    crosswalk.source_name,
    crosswalk.record_key,
    wanted.entity_type,
    wanted.source_name as looked_up_in,
    wanted.entity_id
from wanted
inner join crosswalk
    on
        coalesce(wanted.entity_id, wanted.record_id)
        = coalesce(crosswalk.entity_id, crosswalk.record_id)
order by
    wanted.entity_type,
    wanted.source_name,
    crosswalk.is_event,
    crosswalk.source_name,
    crosswalk.record_key
