{#- Queries that read the state from the ledger alone. Each event names the one that it
    supersedes, so a replay is a join and needs no sorting. -#}

{#- A row for each time that a record was in an entity. -#}
{% macro stays(ledger) %}
    {%- set events = onefold.committed_events(ledger) %}
    select
        accepted.entity_type,
        accepted.record_id,
        accepted.entity_id,
        accepted.related_entity_id as previous_entity_id,
        accepted.observation_id,
        accepted.is_event,
        accepted.seq as valid_from_seq,
        ended.seq as valid_to_seq
    from {{ events }} as accepted
    left join (select * from {{ events }} where event_type = 'MEMBERSHIP_ENDED') as ended
        on accepted.seq = ended.supersedes_seq
    where accepted.event_type = 'MEMBERSHIP_ACCEPTED'
{% endmacro %}


{#- A row for each id ever given, with its last state. -#}
{% macro entity_states(ledger) %}
    {%- set changes = '(select * from ' ~ onefold.committed_events(ledger) ~ ' where entity_state is not null)' %}
    select
        changes.entity_type,
        changes.entity_id,
        changes.entity_state as state,
        changes.related_entity_id as successor_id,
        changes.seq
    from {{ changes }} as changes
    where not exists (select 1 from {{ changes }} as later where later.supersedes_seq = changes.seq)
{% endmacro %}


{#- A row for each relationship that has not been revoked. -#}
{% macro open_relationships(ledger) %}
    {%- set events = onefold.committed_events(ledger) %}
    select entity_type, entity_id, related_entity_id, decision, seq
    from {{ events }}
    where
        event_type = 'RELATIONSHIP_CREATED'
        and seq not in (select supersedes_seq from {{ events }} where event_type = 'RELATIONSHIP_REVOKED')
{% endmacro %}


{#- The rows of onefold__entities. -#}
{% macro replayed_entities(ledger) %}
    with states as ({{ onefold.entity_states(ledger) }}),

    sizes as (
        select entity_id, count(*) as record_count
        from ({{ onefold.stays(ledger) }})
        where valid_to_seq is null
        group by entity_id
    )

    select
        states.entity_type,
        states.entity_id,
        states.state,
        case
            when states.state != 'retired' then states.entity_id
            when successors.state != 'retired' then successors.entity_id
        end as current_entity_id,
        coalesce(sizes.record_count, 0) as record_count
    from states
    left join states as successors on states.successor_id = successors.entity_id
    left join sizes on states.entity_id = sizes.entity_id
{% endmacro %}
