-- The events of the last build that changed identity.

with last_commit as (
    select max_by(commit_id, seq) as commit_id
    from {{ onefold.closing_rows(ref('onefold__ledger')) }}
)

select
    ledger.event_type,
    ledger.entity_id,
    ledger.related_entity_id,
    crosswalk.source_name,
    crosswalk.record_key,
    ledger.decision,
    ledger.link_record_id,
    ledger.link_matcher,
    ledger.link_score,
    ledger.link_levels,
    ledger.entity_type,
    ledger.record_id,
    ledger.recorded_at,
    ledger.commit_id
from {{ ref('onefold__ledger') }} as ledger
inner join last_commit
    on ledger.commit_id = last_commit.commit_id
left join {{ ref('onefold__crosswalk') }} as crosswalk
    on ledger.record_id = crosswalk.record_id
where ledger.event_type != 'COMMIT_CLOSED'
order by ledger.seq
