{%- do onefold.require_current_stages() -%}
{%- set members = ref('int_onefold__numbered_members') -%}
{%- set inputs = {
    'members': members,
    'observations': ref('onefold__observations').render(),
    'cleaned_records': ref('int_onefold__cleaned_records'),
} -%}
{%- set types = onefold.column_types(inputs.observations) -%}

{%- if onefold.is_updating(types) -%}
with digests as (
    select
        members.entity_id,
        bit_xor({{ onefold.candidate_digest() }}) as _onefold_digest
    from {{ members }} as members
    inner join {{ inputs.cleaned_records }} as cleaned
        on members.record_id = cleaned.record_id
    where members.entity_id is not null
    group by members.entity_id
),

changed as (
    select entity_id
    from ({{ onefold.changed_rows(
        'digests', this, 'entity_id', ['_onefold_digest']
    ) }})
),

changed_members as (
    select members.*
    from {{ members }} as members
    semi join changed using (entity_id)
)

select *
from changed
left join (
    {{ onefold.survivors(dict(inputs, members='changed_members'), types) }}
) as survivors using (entity_id)
{%- elif execute -%}
    {{ onefold.survivors(inputs, types) }}
{%- endif %}
