{{ config(post_hook="{{ onefold.log_unread_values(this) }}") }}

{%- set remedies = [
    {'reason': 'unreadable', 'remedy': "Check the attribute's type, or repair the value with an expression under the source's columns."},
    {'reason': 'ambiguous_date', 'remedy': "Set the attribute's format option, such as format: '%d/%m/%Y'."},
    {'reason': 'ambiguous_number', 'remedy': "Set the attribute's decimal_mark option to '.' or ','."},
    {'reason': 'rounded_number', 'remedy': 'A spreadsheet has cut off their digits. Export the column again, as text.'},
    {'reason': 'too_long', 'remedy': "Check the attribute's type, or shorten the value with an expression under the source's columns."},
    {'reason': 'unknown_attribute', 'remedy': 'Add an attribute of this name to the entity type.'},
] %}

with cleaned_records as (
    select * from {{ ref('int_onefold__cleaned_records') }}
),

records as (
    select * from {{ ref('stg_onefold__records') }}
),

remedies as (
    {{ onefold.constant_rows(
        {'reason': 'string', 'remedy': 'string'}, remedies
    ) }}
),

listed as (
    select
        entity_type,
        source_name,
        record_key,
        {{ onefold.each_element('rejections') }} as rejection
    from cleaned_records

    union all

    select
        entity_type,
        source_name,
        record_key,
        {{ onefold.each_element('unknown_identifiers') }} as rejection
    from records
    where unknown_identifiers is not null
),

rejections as (
    select
        entity_type,
        source_name,
        record_key,
        rejection['attribute'] as attribute,
        rejection['value'] as value,
        rejection['reason'] as reason
    from listed
)

select
    rejections.entity_type,
    rejections.source_name,
    rejections.attribute,
    rejections.value,
    rejections.reason,
    count(*) as record_count,
    min(rejections.record_key) as example_record_key,
    min(remedies.remedy) as remedy
from rejections
left join remedies
    on rejections.reason = remedies.reason
group by
    rejections.entity_type,
    rejections.source_name,
    rejections.attribute,
    rejections.value,
    rejections.reason
