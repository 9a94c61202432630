{{ config(post_hook="{{ onefold.check_external_scores(this) }}") }}

{%- set columns = [
    'left_source', 'left_key', 'right_source', 'right_key', 'score',
] %}

with given as (
    select
        cast(null as string) as entity_type,
        cast(null as string) as matcher,
        *
    from ({{ onefold.user_table(none, columns) }})
    {%- for entity_type, matcher in onefold.external_matchers() %}

        union all

        select
            {{ onefold.literal(entity_type.name) }} as entity_type,
            {{ onefold.literal(matcher.name) }} as matcher,
            *
        from (
            {{ onefold.user_table(matcher.relation, columns, entity_type.name) }}
        )
    {%- endfor %}
),

observations as (
    select * from {{ ref('onefold__observations') }}
)

select
    given.entity_type,
    given.matcher,
    given.left_source,
    given.left_key,
    given.right_source,
    given.right_key,
    lefts.record_id as left_id,
    rights.record_id as right_id,
    given.score as written_score,
    try_cast(given.score as double) as score
from given
left join observations as lefts
    on
        given.entity_type = lefts.entity_type
        and given.left_source = lefts.source_name
        and given.left_key = lefts.record_key
left join observations as rights
    on
        given.entity_type = rights.entity_type
        and given.right_source = rights.source_name
        and given.right_key = rights.record_key
