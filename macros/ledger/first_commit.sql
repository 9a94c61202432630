{#- Queries for the rows of a ledger's first commit, to append in turn.

    It has every record and no id to inherit. So it skips the id rules, and takes the
    memberships in turns, each of which needs a part of the memory. -#}
{% macro first_commit(ledger) %}
    {% set parts = [onefold._first_entities()] %}
    {% set turns = onefold.turn_count(onefold.final_clusters()) %}
    {% for turn in range(turns) %}
        {% do parts.append(onefold._first_memberships(turn, turns)) %}
    {% endfor %}
    {% set queries = [] %}
    {% for events in parts %}
        {% do queries.append(onefold.placed_ledger_rows(ledger, '(' ~ events ~ ')', 'step')) %}
    {% endfor %}

    {% if onefold.settings().judgements %}
        {% set members = onefold._with_first_ids(onefold.final_clusters()) %}
        {% set changes = onefold.relationship_changes(ledger, ref('onefold__judgements'), members) %}
        {% do queries.append(onefold.ledger_rows(ledger, '(' ~ onefold.relationship_events('(' ~ changes ~ ')') ~ ')')) %}
    {% endif %}
    {{ return(queries) }}
{% endmacro %}


{% macro _with_first_ids(clusters) -%}
    (select *, new_entity_id as entity_id from ({{ onefold.with_new_ids(clusters, 0) }}))
{%- endmacro %}


{% macro _first_entities() %}
    with entities as (
        select * from {{ onefold._with_first_ids('(' ~ onefold.cluster_states(onefold.final_clusters()) ~ ')') }}
    )

    select
        {{ onefold.event_columns(
            'place',
            "'ENTITY_CREATED'",
            {'resolver': 'resolver', 'member_count': 'record_count'},
            entity_type='entity_type',
            entity_id='entity_id',
            entity_state='state',
        ) }}
    from ({{ onefold.numbered_rows('entities', 'entity_id', 'left(entity_id, 3)') }})
{% endmacro %}


{% macro _first_memberships(turn, turns) %}
    with unordered as (
        select
            members.entity_type,
            members.cluster_id,
            members.record_id,
            observations.observation_id,
            {{ onefold.is_event('observations') }} as is_event
        from {{ ref('onefold__observations') }} as observations
        inner join {{ onefold.final_clusters() }} as members on observations.record_id = members.record_id
        where {{ onefold.quick_hash('members.cluster_id') }} % {{ turns }} = {{ turn }}
    ),

    members as ({{ onefold.numbered_rows(onefold._with_first_ids('unordered'), 'entity_id, record_id', 'left(entity_id, 3)') }}),

    links as ({{ onefold.links_among('unordered', ['cluster_id']) }})

    select
        {{ onefold.event_columns(
            'members.place',
            "'MEMBERSHIP_ACCEPTED'",
            {'reason': "'new'"},
            link='best.link',
            entity_type='members.entity_type',
            entity_id='members.entity_id',
            record_id='members.record_id',
            observation_id='members.observation_id',
            is_event='members.is_event',
        ) }}
    from members
    left join (
        {{ onefold.strongest_links('links', ['record_id'], 'cluster_id = other_cluster_id') }}
    ) as best on members.record_id = best.record_id
{% endmacro %}
