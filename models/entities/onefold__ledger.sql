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

compared as (
    {{ onefold.compared_states('all_clusters', 'all_entities') }}
),

affected_ids as (
    {{ onefold.affected_ids(this, final_clusters, 'compared') }}
),

affected as (
    {{ onefold.affected_states(
        this, final_clusters, 'compared', 'affected_ids', 'judgements'
    ) }}
),

ids as (
    select entity_id from affected_ids
    union distinct
    select entity_id from affected
),

entities as (
    select * from all_entities
    where
        entity_id in (select ids.entity_id from ids)
        or successor_id in (select ids.entity_id from ids)
),

memberships as (
    select
        recorded.*,
        recorded.valid_from_seq = max(recorded.valid_from_seq) over (
            partition by recorded.record_id
        ) as is_latest
    from ({{ onefold.memberships(this) }}) as recorded
    semi join ids
        on recorded.entity_id = ids.entity_id
),

affected_records as (
    select clustered.*
    from {{ final_clusters }} as clustered
    semi join affected
        on clustered.cluster_id = affected.cluster_id
),

members as (
    {{ onefold.members_with_links('affected_records') }}
),

undone as (
    {{ onefold.undone_changes('members', 'memberships') }}
),

inherited_ids as (
    {{ onefold.inherited_ids('members', 'memberships', 'entities', 'undone') }}
),

history as (
    select coalesce(max(seq), 0) as last_seq
    from {{ onefold.closing_rows(this) }}
),

affected_clusters as (
    select
        all_clusters.*,
        history.last_seq
    from all_clusters
    semi join affected
        on all_clusters.cluster_id = affected.cluster_id
    cross join history
),

clusters as (
    select
        candidates.*,
        coalesce(inherited_ids.entity_id, candidates.new_entity_id)
            as entity_id,
        inherited_ids.record_count as kept_record_count
    from (
        {{ onefold.with_new_ids(
            'affected_clusters', 'clusters.last_seq', onefold.id_salts()
        ) }}
    ) as candidates
    left join inherited_ids
        on
            candidates.cluster_id = inherited_ids.cluster_id
            and inherited_ids.survives
),

destinations as (
    select
        inherited_ids.entity_id,
        inherited_ids.record_count,
        clusters.entity_id as successor_id,
        clusters.kept_record_count as successor_record_count
    from inherited_ids
    inner join clusters
        on inherited_ids.cluster_id = clusters.cluster_id
    where not inherited_ids.survives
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

latest as (
    select * from memberships
    where is_latest
),

assignments as (
    select
        coalesce(clusters.entity_type, latest.entity_type) as entity_type,
        coalesce(members.record_id, latest.record_id) as record_id,
        coalesce(members.observation_id, latest.observation_id)
            as observation_id,
        members.is_event,
        latest.is_event as was_event,
        latest.valid_from_seq,
        case
            when latest.valid_to_seq is null then latest.entity_id
        end as old_entity_id,
        clusters.entity_id as new_entity_id
    from members
    inner join clusters
        on members.cluster_id = clusters.cluster_id
    full join latest
        on members.record_id = latest.record_id
),

moves as (
    select
        assignments.*,
        case
            when assignments.valid_from_seq is null then 'new'
            when assignments.old_entity_id is null then 'returned'
            when assignments.new_entity_id is null then 'gone'
            when assignments.new_entity_id = retirements.successor_id
                then 'merged'
            else 'split'
        end as reason
    from assignments
    left join retirements
        on assignments.old_entity_id = retirements.entity_id
    where assignments.old_entity_id is distinct from assignments.new_entity_id
),

links as (
    {{ onefold.both_ends(
        onefold.resolver_pairs(),
        'assignments',
        ['observation_id', 'old_entity_id', 'new_entity_id']
    ) }}
),

new_crosswalk as (
    select
        record_id,
        new_entity_id as entity_id
    from assignments
),

relationship_changes as (
    {{ onefold.relationship_changes(this, 'judgements', 'new_crosswalk') }}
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
    {{ onefold.accepted_membership_events('moves', 'members') }}
    union all
    {{ onefold.relationship_events('relationship_changes') }}
)

{{ onefold.ledger_rows(this, 'events') }}
