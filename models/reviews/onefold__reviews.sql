{%- do onefold.require_current_stages() -%}
{%- set crosswalk = ref('onefold__crosswalk') -%}
{%- set judgements = ref('onefold__judgements') -%}
{#- A pair in an entity is in doubt up to this score. -#}
{%- set doubtful_score = 0.9 -%}
{#- An answer also settles this share of the reviews that have its levels. -#}
{%- set taught_share = 0.3 -%}
{%- set shown = [
    'entity_type', 'left_id', 'right_id', 'left_entity_id', 'right_entity_id',
    'score', 'levels',
] -%}

-- Rebuilt when this changes: {{ onefold.scored_entities_version() }}

with provisional as (
    select record_id from {{ ref('onefold__clusters') }}
    where is_final and is_provisional
),

sizes as (
    select
        entity_id,
        record_count
    from {{ ref('onefold__entities') }}
),

confirmed as (
    select left_id as record_id from {{ judgements }}
    where verdict = 'same' and is_applied
    union distinct
    select right_id as record_id from {{ judgements }}
    where verdict = 'same' and is_applied
),

answered as (
    {{ onefold.between_entities(judgements, crosswalk) }}
),

unsure as (
    select
        left_id,
        right_id,
        decision = 'NO_MATCH' as is_rejected
    from {{ ref('int_onefold__scores') }}
    where
        decision != 'MATCH'
        or score <= {{ doubtful_score }}
        or left_id in (select p.record_id from provisional as p)
),

-- Few entities can come up for review, and only their pairs are read.
questioned as (
    select
        {{ onefold.each_element(
            onefold.array_of(['lefts.entity_id', 'rights.entity_id'])
        ) }} as entity_id
    from unsure
    inner join {{ crosswalk }} as lefts on unsure.left_id = lefts.record_id
    inner join {{ crosswalk }} as rights on unsure.right_id = rights.record_id
    where unsure.is_rejected is not true or lefts.entity_id = rights.entity_id
),

records as (
    select * from {{ crosswalk }}
    where entity_id in (select q.entity_id from questioned as q)
),

pairs as (
    select
        scores.entity_type,
        scores.matcher,
        scores.left_id,
        scores.right_id,
        scores.score,
        scores.weight_bits,
        scores.levels,
        coalesce(scores.decision, 'MATCH') as decision,
        lefts.entity_id as left_entity_id,
        rights.entity_id as right_entity_id,
        least(lefts.entity_id, rights.entity_id) as first_entity_id,
        greatest(lefts.entity_id, rights.entity_id) as second_entity_id
    from {{ ref('int_onefold__scores') }} as scores
    inner join records as lefts on scores.left_id = lefts.record_id
    inner join records as rights on scores.right_id = rights.record_id
),

apart as (
    select
        pairs.*,
        sum(pairs.score) over (
            partition by pairs.first_entity_id, pairs.second_entity_id
        ) as expected_mistakes
    from pairs
    anti join answered using (first_entity_id, second_entity_id)
    where pairs.left_entity_id != pairs.right_entity_id
),

-- Two entities that may be one, by their strongest pair of records.
possible_misses as (
    select
        apart.{{ shown | join(', apart.') }},
        'possible_miss' as kind,
        md5(apart.first_entity_id || apart.second_entity_id) as review_id,
        firsts.record_count * seconds.record_count as impact,
        apart.expected_mistakes,
        case apart.decision
            when 'REQUIRES_REVIEW'
                then 'There is strong evidence both for and against a match'
            when 'POSSIBLE_MATCH' then 'These records come close to a match'
            else 'These records match, but others or a rule keep them apart'
        end as cause,
        row_number() over (
            partition by apart.first_entity_id, apart.second_entity_id
            order by
                apart.score desc,
                apart.weight_bits desc,
                apart.left_id asc,
                apart.right_id asc,
                apart.matcher asc
        ) as place
    from apart
    inner join sizes as firsts on apart.first_entity_id = firsts.entity_id
    inner join sizes as seconds on apart.second_entity_id = seconds.entity_id
    where
        apart.decision in ('REQUIRES_REVIEW', 'POSSIBLE_MATCH')
        or (
            apart.decision = 'MATCH'
            and apart.left_id in (select p.record_id from provisional as p)
            and apart.right_id in (select p.record_id from provisional as p)
        )
),

-- A rule of the user's own is in doubt only where it chains records.
doubts as (
    select
        pairs.*,
        sizes.record_count
    from pairs
    inner join sizes on pairs.left_entity_id = sizes.entity_id
    where
        pairs.left_entity_id = pairs.right_entity_id
        and pairs.score <= {{ doubtful_score }}
        and (pairs.weight_bits is not null or sizes.record_count > 2)
        and not (
            pairs.left_id in (select c.record_id from confirmed as c)
            and pairs.right_id in (select c.record_id from confirmed as c)
        )
),

ends as (
    select
        left_entity_id as entity_id,
        score,
        {{ onefold.each_element(onefold.array_of(['left_id', 'right_id'])) }}
            as record_id
    from pairs
    where
        left_entity_id = right_entity_id
        and left_entity_id in (select d.left_entity_id from doubts as d)
),

supports as (
    select
        record_id,
        sum(score) as support,
        sum(sum(1 - score)) over (partition by entity_id) / 2 as doubt_sum,
        sum(count(*)) over (partition by entity_id) / 2 as scored_count
    from ends
    group by entity_id, record_id
),

-- An entity that may be two. A weak pair of records that both have many matches
-- spans its two parts, so to part those two is to cut it where it is weakest.
possible_false_merges as (
    select
        doubts.{{ shown | join(', doubts.') }},
        'possible_false_merge' as kind,
        md5(doubts.left_id || doubts.right_id) as review_id,
        cast(doubts.record_count * (doubts.record_count - 1) / 2 as bigint)
            as impact,
        -- Some doubt among many sure pairs is usual in a true entity.
        power(lefts.doubt_sum, 2) / lefts.scored_count as expected_mistakes,
        case doubts.decision
            when 'MATCH' then 'These records were joined on weak evidence'
            else 'These records do not match, but other records join them'
        end as cause,
        row_number() over (
            partition by doubts.left_entity_id
            order by
                round(
                    (1 - doubts.score) * least(lefts.support, rights.support), 6
                ) desc,
                doubts.left_id asc,
                doubts.right_id asc,
                doubts.matcher asc
        ) as place
    from doubts
    inner join supports as lefts on doubts.left_id = lefts.record_id
    inner join supports as rights on doubts.right_id = rights.record_id
),

reviews as (
    select * from possible_misses
    where place = 1
    union all
    select * from possible_false_merges
    where place = 1
),

-- The first answers on a pattern of levels teach the most about the others.
valued as (
    select
        *,
        expected_mistakes + case
            when levels is null then 0
            else
                {{ taught_share }} * sum(expected_mistakes) over (
                    partition by entity_type, kind, levels
                ) / power(row_number() over (
                    partition by entity_type, kind, levels
                    order by round(expected_mistakes, 6) desc, review_id asc
                ), 2)
        end as expected_gain
    from reviews
)

select
    cast(
        row_number() over (
            order by round(valued.expected_gain, 6) desc, valued.review_id asc
        ) as bigint
    ) as review_rank,
    valued.entity_type,
    valued.review_id,
    valued.impact,
    valued.left_entity_id,
    valued.right_entity_id,
    lefts.source_name as left_source,
    lefts.record_key as left_key,
    rights.source_name as right_source,
    rights.record_key as right_key,
    valued.score,
    concat_ws('', valued.cause, ' (' || valued.levels || ')', '.') as reason,
    valued.kind
from valued
inner join records as lefts on valued.left_id = lefts.record_id
inner join records as rights on valued.right_id = rights.record_id
