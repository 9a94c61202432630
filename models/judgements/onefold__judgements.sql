{{ config(post_hook="{{ onefold.check_judgements(this) }}") }}

with given as (
    {{ onefold.user_table(onefold.settings().judgements, [
        'entity_type', 'left_source', 'left_key', 'right_source', 'right_key',
        'verdict', 'relation', 'reason', 'author',
    ]) }}
),

observations as (
    select * from {{ ref('onefold__observations') }}
),

judgements as (
    select distinct
        entity_type,
        left_source,
        left_key,
        right_source,
        right_key,
        lower(trim(verdict)) as verdict,
        trim(relation) as relation,
        reason,
        author,
        {{ onefold.record_id('left_source', 'left_key') }} as left_id,
        {{ onefold.record_id('right_source', 'right_key') }} as right_id
    from given
)

select
    judgements.*,
    lefts.record_id is not null and rights.record_id is not null as is_applied,
    concat(
        judgements.left_source, ' ', judgements.left_key, ' and ',
        judgements.right_source, ' ', judgements.right_key, ': ',
        judgements.verdict
    ) as description
from judgements
left join observations as lefts
    on judgements.left_id = lefts.record_id
left join observations as rights
    on judgements.right_id = rights.record_id
