with surviving_values as (
    {{ onefold.survivor_values(ref('int_onefold__survivors').render()) }}
),

members as (
    select * from {{ ref('int_onefold__numbered_members').render() }}
),

overrides as (
    select * from {{ ref('onefold__overrides').render() }}
    where status = 'applied'
)

select
    surviving_values.entity_type,
    surviving_values.entity_id,
    surviving_values.attribute,
    surviving_values.value,
    members.source_name,
    members.record_key,
    members.record_id,
    false as is_overridden,
    cast(null as string) as override_author,
    cast(null as string) as override_reason
from surviving_values
anti join overrides using (entity_id, attribute)
left join members
    on
        surviving_values.entity_id = members.entity_id
        and surviving_values.member_number = members.member_number

union all

select
    members.entity_type,
    overrides.entity_id,
    overrides.attribute,
    overrides.golden_value as value,
    members.source_name,
    members.record_key,
    members.record_id,
    true as is_overridden,
    overrides.author as override_author,
    overrides.reason as override_reason
from overrides
inner join members
    on overrides.record_id = members.record_id
