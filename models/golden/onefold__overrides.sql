{{ config(post_hook="{{ onefold.log_unapplied_overrides(this) }}") }}

{%- do onefold.require_current_stages() %}
{%- set survivors = ref('int_onefold__survivors').render() %}

with given as (
    {{ onefold.user_table(onefold.settings().overrides, [
        'entity_type', 'source_name', 'record_key', 'attribute', 'value',
        'reason', 'author',
    ]) }}
),

members as (
    select * from {{ ref('int_onefold__numbered_members') }}
),

identified as (
    select distinct
        *,
        {{ onefold.record_id('source_name', 'record_key') }} as record_id,
        {{ onefold.is_known_attribute() }} as is_known_attribute,
        case
            when value is not null
                then {{ onefold.override_as_shown(survivors) }}
        end as golden_value
    from given
),

placed as (
    select
        identified.*,
        members.entity_id,
        members.member_number,
        case
            when members.entity_id is null then 'unknown_record'
            when not identified.is_known_attribute then 'unknown_attribute'
            when
                identified.value is not null and identified.golden_value is null
                then 'unreadable_value'
        end as fault
    from identified
    left join members
        on identified.record_id = members.record_id
),

ranked as (
    select
        *,
        row_number() over same_attribute as precedence,
        first_value(golden_value) over same_attribute as applied_value
    from placed
    window same_attribute as (
        partition by entity_id, attribute, fault
        order by
            member_number,
            value nulls last,
            author nulls last,
            reason nulls last
    )
)

select
    entity_type,
    source_name,
    record_key,
    attribute,
    value,
    reason,
    author,
    record_id,
    entity_id,
    golden_value,
    case
        when fault is not null then fault
        when precedence = 1 then 'applied'
        when (golden_value is distinct from applied_value) then 'outranked'
        else 'repeated'
    end as status
from ranked
