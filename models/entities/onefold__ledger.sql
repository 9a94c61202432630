{{ config(post_hook="{{ onefold.store_fit() }}") }}

-- The events that lead from the ledger's state to today's clusters and
-- relationships.

-- The distinction test is a gate only for models downstream of this one.
-- depends_on: {{ ref('onefold__distinction_anomalies') }}

{%- do onefold.require_append_only() %}
{%- do onefold.require_current_stages() %}

with observations as (
    select * from {{ ref('onefold__observations') }}
),

final_clusters as (
    select * from {{ ref('onefold__clusters') }}
    where is_final
),

judgements as (
    select * from {{ ref('onefold__judgements') }}
),

placements as (
    select
        final_clusters.record_id,
        final_clusters.cluster_id,
        observations.observation_id,
        {{ onefold.is_event('observations') }} as is_event
    from final_clusters
    inner join observations
        on final_clusters.record_id = observations.record_id
),

all_stays as (
    {{ onefold.stays(this) }}
),

stays as (
    select
        all_stays.*,
        all_stays.valid_from_seq in (
            select max(own.valid_from_seq) from all_stays as own
            group by own.record_id
        ) as is_latest
    from all_stays
),

lifetimes as (
    select
        entity_id,
        min(seq) as created_seq,
        max(seq) filter (where event_type != 'ENTITY_REDIRECTED') as retired_seq
    from {{ onefold.committed_events(this) }}
    where entity_state is not null
    group by entity_id
),

entities as (
    select
        states.*,
        lifetimes.created_seq,
        lifetimes.retired_seq
    from ({{ onefold.entity_states(this) }}) as states
    inner join lifetimes
        on states.entity_id = lifetimes.entity_id
),

successions as (
    {{ onefold.successions('placements', 'stays', 'entities') }}
),

cluster_states as (
    select
        entity_type,
        resolver,
        cluster_id,
        case when is_provisional then 'provisional' else 'active' end as state,
        count(*) as member_count
    from final_clusters
    group by entity_type, resolver, cluster_id, is_provisional
),

-- The ledger's length goes into a new id, so that none is ever given twice.
history as (
    select coalesce(max(seq), 0) as last_seq
    from {{ onefold.closing_rows(this) }}
),

clusters as (
    select
        cluster_states.*,
        coalesce(
            successions.entity_id,
            md5(concat(cluster_states.cluster_id, '@', history.last_seq))
        ) as entity_id,
        successions.record_count as kept_record_count
    from cluster_states
    cross join history
    left join successions
        on
            cluster_states.cluster_id = successions.cluster_id
            and successions.survives
),

destinations as (
    select
        successions.entity_id,
        successions.record_count,
        clusters.entity_id as successor_id,
        clusters.kept_record_count as successor_record_count
    from successions
    inner join clusters
        on successions.cluster_id = clusters.cluster_id
    where not successions.survives
),

-- An id follows its records, or else its successor. So it leads to today's
-- entity in one step, after any number of merges.
retired_entities as (
    select
        entities.entity_type,
        entities.entity_id,
        entities.seq,
        entities.state as old_state,
        entities.successor_id as old_successor_id,
        coalesce(own.successor_id, onward.successor_id, entities.successor_id)
            as successor_id,
        coalesce(own.record_count, 0) as record_count,
        own.successor_record_count
    from entities
    left join destinations as own
        on entities.entity_id = own.entity_id
    left join destinations as onward
        on entities.successor_id = onward.entity_id
    where
        not exists (
            select 1 from clusters
            where clusters.entity_id = entities.entity_id
        )
),

retirements as (
    select * from retired_entities
    where
        old_state != 'retired'
        or successor_id is distinct from old_successor_id
),

latest_stays as (
    select * from stays
    where is_latest
),

positions as (
    select
        coalesce(clusters.entity_type, latest_stays.entity_type) as entity_type,
        coalesce(placements.record_id, latest_stays.record_id) as record_id,
        coalesce(placements.observation_id, latest_stays.observation_id)
            as observation_id,
        placements.is_event,
        latest_stays.is_event as was_event,
        latest_stays.valid_from_seq,
        case
            when latest_stays.valid_to_seq is null then latest_stays.entity_id
        end as old_entity_id,
        clusters.entity_id as new_entity_id
    from placements
    inner join clusters
        on placements.cluster_id = clusters.cluster_id
    full join latest_stays
        on placements.record_id = latest_stays.record_id
),

moves as (
    select
        positions.*,
        case
            when positions.valid_from_seq is null then 'new'
            when positions.old_entity_id is null then 'returned'
            when positions.new_entity_id is null then 'gone'
            when positions.new_entity_id = retirements.successor_id
                then 'merged'
            else 'split'
        end as reason
    from positions
    left join retirements
        on positions.old_entity_id = retirements.entity_id
    where positions.old_entity_id is distinct from positions.new_entity_id
),

links as (
    {{ onefold.links_of(
        'moves', 'positions', ref('onefold__scores'), 'judgements'
    ) }}
),

members as (
    select
        record_id,
        new_entity_id as entity_id
    from positions
),

relationship_changes as (
    {{ onefold.relationship_changes(this, 'judgements', 'members') }}
),

events as (
    {{ onefold.live_entity_events('clusters', 'entities') }}
    union all
    {{ onefold.retired_entity_events('retirements', 'links') }}
    union all
    {{ onefold.split_events('moves', 'links') }}
    union all
    {{ onefold.ended_membership_events('moves') }}
    union all
    {{ onefold.accepted_membership_events('moves', 'links') }}
    union all
    {{ onefold.relationship_events('relationship_changes') }}
)

select
    (select coalesce(max(written.seq), 0) from {{ this }} as written)
    + row_number() over (
        order by
            events.step,
            events.entity_id,
            events.record_id,
            events.related_entity_id
    ) as seq,
    '{{ invocation_id }}' as commit_id,
    events.event_type,
    events.entity_type,
    events.entity_id,
    events.related_entity_id,
    events.record_id,
    events.observation_id,
    events.decision,
    cast('{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S") }}' as timestamp)
        as recorded_at,
    events.entity_state,
    events.is_event,
    events.supersedes_seq,
    {{ onefold.ledger_format_version() }} as format_version,
    cast(null as string) as checksum
from events
