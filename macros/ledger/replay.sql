{#- Queries that read the state from the ledger alone. None needs to sort it. -#}

{#- A row for each time that a record was in an entity. -#}
{% macro memberships(ledger) %}
    {%- set events = onefold.committed_events(ledger) %}
    select
        {{ onefold.replayed_type_name('accepted.entity_type') }} as entity_type,
        accepted.record_id,
        accepted.entity_id,
        accepted.related_entity_id as previous_entity_id,
        accepted.observation_id,
        accepted.is_event,
        accepted.seq as valid_from_seq,
        ended.seq as valid_to_seq,
        accepted.commit_id as accepted_commit_id,
        ended.commit_id as ended_commit_id
    from {{ events }} as accepted
    left join (select * from {{ events }} where event_type = 'MEMBERSHIP_ENDED') as ended
        on accepted.seq = ended.supersedes_seq
    where accepted.event_type = 'MEMBERSHIP_ACCEPTED'
{% endmacro %}


{#- An event has the name that its entity type had then. A commit sees its own rename, and others only committed ones. -#}
{% macro replayed_type_name(column) -%}
    {{ onefold.latest_type_name(
        column, onefold.name_history().entity_types if model.name == 'onefold__ledger' else onefold.recorded_name_history()
    ) }}
{%- endmacro %}


{#- What an event adds to its entity's number of records. -#}
{% macro membership_change() -%}
    case event_type when 'MEMBERSHIP_ACCEPTED' then 1 when 'MEMBERSHIP_ENDED' then -1 else 0 end
{%- endmacro %}


{#- An aggregate that is equal for equal sets of records. A record that occurs twice, as it
    joins and as it leaves, cancels out. So a ledger gives it without pairing its events. -#}
{% macro members_hash() -%}
    bit_xor(case when record_id is not null then {{ onefold.quick_hash('record_id') }} end)
{%- endmacro %}


{#- A row for each id ever given, with its last state and its members. -#}
{% macro entity_states(ledger) %}
    select
        {{ onefold.replayed_type_name('latest.entity_type') }} as entity_type,
        totals.*,
        latest.entity_state as state,
        latest.related_entity_id as successor_id
    from (
        select
            entity_id,
            max(case when entity_state is not null then seq end) as seq,
            min(seq) as created_seq,
            max(case when event_type in ('ENTITY_MERGED', 'ENTITY_RETIRED') then seq end) as retired_seq,
            cast(sum({{ onefold.membership_change() }}) as bigint) as record_count,
            {{ onefold.members_hash() }} as members_hash
        from {{ onefold.committed_events(ledger) }}
        group by entity_id
    ) as totals
    inner join {{ onefold.committed_events(ledger) }} as latest on totals.seq = latest.seq and latest.entity_state is not null
{% endmacro %}


{#- A row for each relationship that has not been revoked. -#}
{% macro open_relationships(ledger) %}
    {%- set events = onefold.committed_events(ledger) %}
    select {{ onefold.replayed_type_name('entity_type') }} as entity_type, entity_id, related_entity_id, decision, seq
    from {{ events }}
    where
        event_type = 'RELATIONSHIP_CREATED'
        and seq not in (select supersedes_seq from {{ events }} where event_type = 'RELATIONSHIP_REVOKED')
{% endmacro %}


{#- The rows of onefold__entities. "states" names a CTE of entity_states(). -#}
{% macro replayed_entities(states) %}
    select entity_type, entity_id, state, entity_id as current_entity_id, record_count
    from {{ states }}
    where state != 'retired'

    union all

    select retired.entity_type, retired.entity_id, retired.state, successors.entity_id, retired.record_count
    from {{ states }} as retired
    left join {{ states }} as successors on retired.successor_id = successors.entity_id and successors.state != 'retired'
    where retired.state = 'retired'
{% endmacro %}
