{#- Queries for (problem, subject_id), each comparing something with the ledger.

    After a failed gate or a partial selection, a model can be a build ahead of the ledger
    or behind it. That is no fault, so the model is left out. -#}
{% macro ledger_checks(ledger, clusters, judgements, crosswalk, entities) %}
    {% if not execute or flags.WHICH not in ('build', 'test', 'retry') or onefold.own_ledger() is none %}
        {{ return([]) }}
    {% endif %}
    {% set stamps = onefold.latest_stamps() %}
    {% set checks = ["select 'a commit was altered', commit_id from (" ~ onefold.damaged_commits(ledger) ~ ')'] %}
    {% if onefold.follows('onefold__ledger', onefold.stages_before('onefold__ledger'), stamps) %}
        {% do checks.append(onefold._records_unlike_clusters(ledger, clusters)) %}
        {% do checks.append(onefold._relationships_unlike_judgements(ledger, judgements)) %}
    {% endif %}
    {% if onefold.follows('onefold__crosswalk', ['onefold__ledger'], stamps) %}
        {% do checks.append(onefold._records_unlike_crosswalk(ledger, crosswalk)) %}
    {% endif %}
    {% if onefold.follows('onefold__entities', ['onefold__ledger'], stamps) %}
        {% do checks.append(onefold._entities_unlike_published(ledger, entities)) %}
    {% endif %}
    {{ return(checks) }}
{% endmacro %}


{% macro _open_stays(ledger) -%}
    (select record_id, entity_id from ({{ onefold.stays(ledger) }}) where valid_to_seq is null)
{%- endmacro %}


{% macro _records_unlike_clusters(ledger, clusters) %}
    with members as {{ onefold._open_stays(ledger) }},

    replayed as (
        select members.record_id, lowest.cluster_id, states.state = 'provisional' as is_provisional
        from members
        inner join (select entity_id, min(record_id) as cluster_id from members group by entity_id) as lowest using (entity_id)
        inner join ({{ onefold.entity_states(ledger) }}) as states using (entity_id)
    )

    select 'a record is grouped unlike the clusters', record_id
    from replayed
    full join (select * from {{ clusters }} where is_final) as resolved using (record_id)
    where replayed.cluster_id is distinct from resolved.cluster_id or replayed.is_provisional != resolved.is_provisional
{% endmacro %}


{% macro _relationships_unlike_judgements(ledger, judgements) %}
    select 'an entity is related unlike the judgements', entity_id
    from ({{ onefold.relationship_changes(ledger, judgements, onefold._open_stays(ledger)) }})
{% endmacro %}


{% macro _records_unlike_crosswalk(ledger, crosswalk) %}
    select 'a record has another entity in the crosswalk', record_id
    from {{ onefold._open_stays(ledger) }} as replayed
    full join {{ crosswalk }} as published using (record_id)
    where replayed.entity_id is distinct from published.entity_id
{% endmacro %}


{% macro _entities_unlike_published(ledger, entities) %}
    select 'an entity differs from the published one', entity_id
    from ({{ onefold.replayed_entities(ledger) }}) as replayed
    full join {{ entities }} as published using (entity_id)
    where
        {%- for column in ('entity_type', 'state', 'current_entity_id', 'record_count') %}
        {{ 'or' if not loop.first }} replayed.{{ column }} is distinct from published.{{ column }}
        {%- endfor %}
{% endmacro %}
