-- Each record's entity after the commit in the var onefold_commit, or the last.

{%- set commit_id = var('onefold_commit', none) %}
{%- set ledger = ref('onefold__ledger') %}
{%- do onefold.require_commit(ledger, commit_id) if commit_id %}

with chosen as (
    select max(seq) as seq
    from {{ onefold.closing_rows(ledger) }}
    {%- if commit_id %}
        where commit_id = {{ onefold.literal(commit_id | string) }}
    {%- endif %}
)

select
    memberships.entity_id,
    crosswalk.source_name,
    crosswalk.record_key,
    memberships.entity_type,
    memberships.record_id
from {{ ref('onefold__memberships') }} as memberships
inner join chosen
    on
        memberships.valid_from_seq <= chosen.seq
        and coalesce(memberships.valid_to_seq > chosen.seq, true)
left join {{ ref('onefold__crosswalk') }} as crosswalk
    on memberships.record_id = crosswalk.record_id
order by memberships.entity_id, memberships.record_id
