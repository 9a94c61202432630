{{ config(
    pre_hook="{{ onefold.keep_ledger_before_clone() }}",
    post_hook="{{ onefold.store_fit() }}{{ onefold.clone_history() }}"
) }}

-- The events that lead from the ledger's state to today's clusters and
-- relationships. The first commit takes a shorter way, in first_commit.sql.

-- A test is a gate only for the models downstream of the one that it reads.
-- depends_on: {{ ref('onefold__fit_checks') }}
-- depends_on: {{ ref('onefold__distinction_anomalies') }}

{%- do onefold.require_append_only() %}
{%- do onefold.require_current_stages() %}

{%- set observations = ref('onefold__observations') %}
{%- set final_clusters = onefold.final_clusters() %}

with judgements as (
    select * from {{ ref('onefold__judgements') }}
),

all_clusters as (
    {{ onefold.cluster_states(final_clusters) }}
),

all_entities as (
    {{ onefold.entity_states(this) }}
),

pairings as (
    {{ onefold.pairings('all_clusters', 'all_entities') }}
),

disputed_ids as (
    {{ onefold.ids_in_question(this, final_clusters, 'pairings') }}
),

scope as (
    {{ onefold.pairings_in_question(
        this, final_clusters, 'pairings', 'disputed_ids', 'judgements'
    ) }}
),

ids as (
    select entity_id from disputed_ids
    union distinct
    select entity_id from scope
),

entities as (
    select * from all_entities
    where
        entity_id in (select ids.entity_id from ids)
        or successor_id in (select ids.entity_id from ids)
),

stays as (
    select
        all_stays.*,
        all_stays.valid_from_seq = max(all_stays.valid_from_seq) over (
            partition by all_stays.record_id
        ) as is_latest
    from ({{ onefold.stays(this) }}) as all_stays
    semi join ids
        on all_stays.entity_id = ids.entity_id
),

placements as (
    select
        members.record_id,
        members.cluster_id,
        observations.observation_id,
        {{ onefold.is_event('observations') }} as is_event
    from {{ final_clusters }} as members
    semi join scope
        on members.cluster_id = scope.cluster_id
    inner join {{ observations }} as observations
        on members.record_id = observations.record_id
),

undone as (
    {{ onefold.undone_changes('placements', 'stays') }}
),

successions as (
    {{ onefold.successions('placements', 'stays', 'entities', 'undone') }}
),

history as (
    select coalesce(max(seq), 0) as last_seq
    from {{ onefold.closing_rows(this) }}
),

clusters_in_scope as (
    select
        all_clusters.*,
        history.last_seq
    from all_clusters
    semi join scope
        on all_clusters.cluster_id = scope.cluster_id
    cross join history
),

clusters as (
    select
        candidates.*,
        coalesce(successions.entity_id, candidates.new_entity_id) as entity_id,
        successions.record_count as kept_record_count
    from (
        {{ onefold.with_new_ids('clusters_in_scope', 'clusters.last_seq') }}
    ) as candidates
    left join successions
        on
            candidates.cluster_id = successions.cluster_id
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
    {{ onefold.links_among('positions', ['old_entity_id', 'new_entity_id']) }}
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

{{ onefold.ledger_rows(this, 'events') }}
