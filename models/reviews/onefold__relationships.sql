{%- do onefold.require_current_stages() -%}
{%- set crosswalk = ref('onefold__crosswalk') -%}

-- Rebuilt when this changes: {{ onefold.scored_entities_version() }}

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
    possible.first_entity_id as entity_id,
    possible.second_entity_id as related_entity_id,
    'related_to' as relation,
    'possible' as status,
    min(possible.levels) as reason
from possible
anti join judged using (first_entity_id, second_entity_id)
group by all
