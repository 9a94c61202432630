{{ config(post_hook="{{ onefold.check_judgements(this) }}") }}

{%- set settings = onefold.settings() %}

with given as (
    {{ onefold.user_table(settings.judgements, [
        'entity_type', 'left_source', 'left_key', 'right_source', 'right_key',
        'verdict', 'relation', 'reason', 'author',
    ]) }}
),

observations as (
    select * from {{ ref('onefold__observations') }}
),

ends as (
    select
        entity_type,
        left_source as source_name,
        left_key as record_key
    from given
    union distinct
    select
        entity_type,
        right_source as source_name,
        right_key as record_key
    from given
),

-- Spaces around a key are stray only if no record has them.
padded as (
    select ends.*
    from ends
    semi join observations as trimmed
        on
            ends.entity_type = trimmed.entity_type
            and ends.source_name = trimmed.source_name
            and trim(ends.record_key) = trimmed.record_key
    anti join observations using (entity_type, source_name, record_key)
    where ends.record_key != trim(ends.record_key)
),

spelled as (
    select distinct
        given.entity_type,
        given.left_source,
        coalesce(trim(lefts.record_key), given.left_key) as left_key,
        given.right_source,
        coalesce(trim(rights.record_key), given.right_key) as right_key,
        lower(trim(given.verdict)) as verdict,
        trim(given.relation) as relation,
        given.reason,
        given.author
    from given
    left join padded as lefts
        on
            given.entity_type = lefts.entity_type
            and given.left_source = lefts.source_name
            and given.left_key = lefts.record_key
    left join padded as rights
        on
            given.entity_type = rights.entity_type
            and given.right_source = rights.source_name
            and given.right_key = rights.record_key
),

judgements as (
    {{ onefold.with_judged_records('spelled') }}
),

named as (
    select left_id as record_id from judgements
    union distinct
    select right_id as record_id from judgements
),

-- An event with no identifier has no entity, so no judgement can apply to it.
resolvable as (
    select observations.record_id
    from observations
    semi join named
        on observations.record_id = named.record_id
    where not {{ onefold.is_event('observations') }}
    {%- if onefold.sources_with('events') %}

        union distinct

        select identifiers.record_id
        from {{ onefold.kept_identifiers() }} as identifiers
        semi join named
            on identifiers.record_id = named.record_id
    {%- endif %}
)

select
    judgements.*,
    lefts.record_id is not null and rights.record_id is not null as is_applied,
    concat_ws(
        '',
        judgements.left_source, ' ', judgements.left_key, ' and ',
        judgements.right_source, ' ', judgements.right_key, ': ',
        judgements.verdict
    ) as description
from judgements
left join resolvable as lefts
    on judgements.left_id = lefts.record_id
left join resolvable as rights
    on judgements.right_id = rights.record_id
