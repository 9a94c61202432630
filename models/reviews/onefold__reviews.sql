{%- do onefold.require_current_stages() -%}
{%- set crosswalk = ref('onefold__crosswalk') -%}
{%- set entities = ref('onefold__entities') -%}

-- Rebuilt when this changes: {{ onefold.scored_entities_version() }}

with scores as (
    select * from {{ ref('int_onefold__scores') }}
),

provisional as (
    select record_id from {{ ref('onefold__clusters') }}
    where is_final and is_provisional
),

doubts as (
    select
        scores.entity_type,
        scores.matcher,
        scores.left_id,
        scores.right_id,
        scores.score,
        scores.weight_bits,
        scores.decision,
        scores.levels
    from scores
    where
        scores.decision = 'REQUIRES_REVIEW'
        or (
            coalesce(scores.decision, 'MATCH') = 'MATCH'
            and scores.left_id in (select p.record_id from provisional as p)
            and scores.right_id in (select p.record_id from provisional as p)
        )
),

unsettled as (
    {{ onefold.between_entities('doubts', crosswalk) }}
),

answered as (
    {{ onefold.between_entities(ref('onefold__judgements'), crosswalk) }}
),

strongest as (
    select unsettled.*
    from unsettled
    anti join answered using (first_entity_id, second_entity_id)
    qualify
        row_number() over (
            partition by unsettled.first_entity_id, unsettled.second_entity_id
            order by
                unsettled.score desc,
                unsettled.weight_bits desc,
                unsettled.left_id asc,
                unsettled.right_id asc,
                unsettled.matcher asc
        ) = 1
),

reviews as (
    select
        strongest.entity_type,
        md5(strongest.first_entity_id || strongest.second_entity_id)
            as review_id,
        firsts.record_count * seconds.record_count as impact,
        strongest.left_entity_id,
        strongest.right_entity_id,
        lefts.source_name as left_source,
        lefts.record_key as left_key,
        rights.source_name as right_source,
        rights.record_key as right_key,
        strongest.score,
        concat_ws(
            '',
            case strongest.decision
                when 'REQUIRES_REVIEW'
                    then 'There is strong evidence both for and against a match'
                else 'These records match by ' || strongest.matcher
            end,
            ' (' || strongest.levels || ')',
            case strongest.decision
                when 'REQUIRES_REVIEW' then '.'
                else ', but other records or rules speak against joining them.'
            end
        ) as reason
    from strongest
    inner join {{ crosswalk }} as lefts
        on strongest.left_id = lefts.record_id
    inner join {{ crosswalk }} as rights
        on strongest.right_id = rights.record_id
    inner join {{ entities }} as firsts
        on strongest.first_entity_id = firsts.entity_id
    inner join {{ entities }} as seconds
        on strongest.second_entity_id = seconds.entity_id
)

select
    cast(
        row_number() over (order by impact desc, score desc, review_id asc)
        as bigint
    ) as review_rank,
    *
from reviews
