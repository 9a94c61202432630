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
    {%- if onefold.all_sources(settings) | selectattr('events') | list %}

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
