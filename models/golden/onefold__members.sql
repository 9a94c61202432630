with members as (
    select * from {{ ref('int_onefold__numbered_members').render() }}
),

driver_scores as (
    select * from {{ ref('int_onefold__driver_scores').render() }}
),

survivors as (
    select * from {{ ref('int_onefold__survivors').render() }}
)

select
    members.entity_type,
    members.source_name,
    members.record_key,
    members.record_id,
    members.entity_id,
    case
        when members.entity_id is not null then members.cluster_size
    end as cluster_size,
    drivers.source_name as driver_source,
    drivers.record_key as driver_key,
    case
        when members.record_id = drivers.record_id then 1
        when members.link_id = drivers.record_id then members.link_score
        else coalesce(members.driver_score, driver_scores.score)
    end as driver_score,
    links.source_name as link_source,
    links.record_key as link_key,
    members.link_score,
    members.link_matcher,
    coalesce(
        members.member_number = survivors._onefold_survivor, false
    ) as is_survivor
from members
left join members as drivers
    on members.entity_id = drivers.entity_id and drivers.member_number = 1
left join members as links
    on
        members.entity_id = links.entity_id
        and members.link_id = links.record_id
left join driver_scores
    on members.record_id = driver_scores.record_id
left join survivors
    on members.entity_id = survivors.entity_id
