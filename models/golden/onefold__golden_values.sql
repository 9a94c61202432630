with golden_values as (
    {{ onefold.survivor_values(ref('int_onefold__survivors').render()) }}
),

members as (
    select * from {{ ref('int_onefold__numbered_members').render() }}
)

select
    golden_values.entity_type,
    golden_values.entity_id,
    golden_values.attribute,
    golden_values.value,
    members.source_name,
    members.record_key,
    members.record_id
from golden_values
left join members
    on
        golden_values.entity_id = members.entity_id
        and golden_values.member_number = members.member_number
