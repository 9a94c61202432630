{%- set crosswalk = ref('onefold__crosswalk') -%}

with look_related as (
    select
        entity_type,
        left_id,
        right_id,
        levels
    from {{ ref('int_onefold__scores') }}
    where is_possibly_related
),

possible as (
    {{ onefold.between_entities('look_related', crosswalk) }}
),

judged as (
    {{ onefold.between_entities(ref('onefold__judgements'), crosswalk) }}
)

select
    entity_type,
    left_entity_id as entity_id,
    right_entity_id as related_entity_id,
    coalesce(relation, 'related_to') as relation,
    'confirmed' as status,
    min(reason) as reason
from judged
where verdict = 'related'
group by all

union all

select
    possible.entity_type,
    least(possible.left_entity_id, possible.right_entity_id) as entity_id,
    greatest(possible.left_entity_id, possible.right_entity_id)
        as related_entity_id,
    'related_to' as relation,
    'possible' as status,
    min(possible.levels) as reason
from possible
anti join judged
    on possible.entity_pair = judged.entity_pair
group by all
