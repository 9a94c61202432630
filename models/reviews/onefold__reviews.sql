{%- set crosswalk = ref('onefold__crosswalk') -%}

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
    anti join answered
        on unsettled.entity_pair = answered.entity_pair
    qualify
        row_number() over (
            partition by unsettled.entity_pair
            order by
                unsettled.score desc,
                unsettled.weight_bits desc,
                unsettled.left_id asc,
                unsettled.right_id asc,
                unsettled.matcher asc
        ) = 1
),

records as (
    select
        record_id,
        source_name,
        record_key,
        count(*) over (partition by entity_id) as entity_size
    from {{ crosswalk }}
    where
        entity_id in (
            select unnest([s.left_entity_id, s.right_entity_id])
            from strongest as s
        )
),

reviews as (
    select
        strongest.entity_type,
        md5(strongest.entity_pair) as review_id,
        lefts.entity_size * rights.entity_size as impact,
        strongest.left_entity_id,
        strongest.right_entity_id,
        lefts.source_name as left_source,
        lefts.record_key as left_key,
        rights.source_name as right_source,
        rights.record_key as right_key,
        strongest.score,
        concat(
            case strongest.decision
                when 'REQUIRES_REVIEW'
                    then 'There is strong evidence both for and against a match'
                else
                    'These records match by ' || strongest.matcher
                    || ', but other records or rules speak against joining them'
            end,
            ' (' || strongest.levels || ')',
            '.'
        ) as reason
    from strongest
    inner join records as lefts
        on strongest.left_id = lefts.record_id
    inner join records as rights
        on strongest.right_id = rights.record_id
)

select
    row_number() over (
        order by impact desc, score desc, review_id asc
    ) as review_rank,
    *
from reviews
