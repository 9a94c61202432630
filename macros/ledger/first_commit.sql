{#- Queries for the rows of a ledger's first commit, to append in turn.

    It has every record and no id to inherit. Without the id rules it can take the
    memberships in batches, which saves much of the time and the memory. -#}
{% macro first_commit(ledger) %}
    {% set clusters = onefold.final_clusters() %}
    {% set salts = onefold.constant_rows({'entity_type': 'string', 'salt': 'string'}, run_query(onefold.id_salts()).rows) %}
    {% set queries = [onefold.placed_ledger_rows(ledger, '(' ~ onefold._first_entities(clusters, salts) ~ ')', 'step')] %}

    {% set batches = onefold.batch_count(clusters) %}
    {% for batch in range(batches) %}
        {% set members %}(select * from {{ clusters }} where abs({{ onefold.quick_hash('cluster_id') }} % {{ batches }}) = {{ batch }}){% endset %}
        {% do queries.append(onefold.placed_ledger_rows(ledger, '(' ~ onefold._first_memberships(members, salts) ~ ')', 'step')) %}
    {% endfor %}

    {% if onefold.settings().judgements %}
        {% set changes = onefold.relationship_changes(ledger, ref('onefold__judgements'), onefold._with_first_ids(clusters, salts)) %}
        {% do queries.append(onefold.ledger_rows(ledger, '(' ~ onefold.relationship_events('(' ~ changes ~ ')') ~ ')')) %}
    {% endif %}
    {{ return(queries) }}
{% endmacro %}


{% macro _with_first_ids(clusters, salts) -%}
    (select *, new_entity_id as entity_id from ({{ onefold.with_new_ids(clusters, 0, salts) }}))
{%- endmacro %}


{% macro _first_entities(clusters, salts) %}
    {%- set entities = onefold._with_first_ids('(' ~ onefold.cluster_states(clusters) ~ ')', salts) %}
    select
        {{ onefold.event_columns(
            'place',
            "'ENTITY_CREATED'",
            {'resolver': 'resolver', 'member_count': 'record_count'},
            entity_type='entity_type',
            entity_id='entity_id',
            entity_state='state',
        ) }}
    from ({{ onefold.numbered_rows(entities, 'entity_id', 'left(entity_id, 3)') }})
{% endmacro %}


{% macro _first_memberships(clusters, salts) %}
    {%- set numbered = onefold.numbered_rows(onefold._with_first_ids(clusters, salts), 'entity_id, record_id', 'left(entity_id, 3)') %}
    select
        {{ onefold.event_columns(
            'place',
            "'MEMBERSHIP_ACCEPTED'",
            {'reason': "'new'"},
            link='members',
            entity_type='entity_type',
            entity_id='entity_id',
            record_id='record_id',
            observation_id='observation_id',
            is_event='is_event',
        ) }}
    from ({{ onefold.members_with_links('(' ~ numbered ~ ')', ['entity_id', 'place']) }}) as members
{% endmacro %}
