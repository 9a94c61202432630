{#- A query for each commit, entity or cluster in which the ledger and a model disagree.

    After a failed gate or a partial selection, a model can be a build ahead of the ledger
    or behind it. That is no fault, so the model is left out. -#}
{% macro ledger_problems(ledger, clusters, judgements, crosswalk, entities) %}
    {%- if not execute or flags.WHICH not in ('build', 'test', 'retry') or onefold.is_partial_run() or onefold.own_ledger() is none %}
        {{ return(onefold.constant_rows({'problem': 'string', 'subject_id': 'string'}, [])) }}
    {%- endif %}

    with replayed as ({{ onefold.entity_states(ledger) }})

    select 'a commit was altered' as problem, commit_id as subject_id
    from ({{ onefold.damaged_commits(ledger) }})

    {%- if onefold.is_built_after('onefold__ledger', onefold.stages_before('onefold__ledger')) %}
    union all {{ onefold._entities_unlike_clusters('replayed', clusters) }}
    union all {{ onefold._relationships_unlike_judgements(ledger, judgements) }}
    {%- endif %}
    {%- if onefold.is_built_after('onefold__crosswalk', ['onefold__ledger']) %}
    union all {{ onefold._entities_unlike_crosswalk('replayed', crosswalk) }}
    {%- endif %}
    {%- if onefold.is_built_after('onefold__entities', ['onefold__ledger']) %}
    union all {{ onefold._entities_unlike_published('replayed', entities) }}
    {%- endif %}
{% endmacro %}


{% macro _entities_unlike_clusters(replayed, clusters) %}
    {%- set resolved = onefold.cluster_states(clusters) %}
    select
        case when entity_id is null then 'a cluster is no entity' else 'an entity is no cluster' end,
        coalesce(entity_id, cluster_id)
    from ({{ onefold.compared_states('(' ~ resolved ~ ')', replayed) }})
    where entity_id is null or cluster_id is null
{% endmacro %}


{% macro _relationships_unlike_judgements(ledger, judgements) %}
    {%- set members = '(select record_id, entity_id from (' ~ onefold.memberships(ledger) ~ ') where valid_to_seq is null)' %}
    select 'an entity is related unlike the judgements', entity_id
    from ({{ onefold.relationship_changes(ledger, judgements, members) }})
{% endmacro %}


{% macro _entities_unlike_crosswalk(replayed, crosswalk) %}
    select 'an entity has other records in the crosswalk', entity_id
    from (select * from {{ replayed }} where record_count != 0) as replayed
    full join (
        select entity_id, count(*) as record_count, {{ onefold.members_hash() }} as members_hash
        from {{ crosswalk }}
        where entity_id is not null
        group by entity_id
    ) as published using (entity_id)
    where replayed.record_count is distinct from published.record_count or replayed.members_hash != published.members_hash
{% endmacro %}


{% macro _entities_unlike_published(replayed, entities) %}
    select 'an entity differs from the published one', entity_id
    from ({{ onefold.replayed_entities(replayed) }}) as replayed
    full join {{ entities }} as published using (entity_id)
    where
        {%- for column in ('entity_type', 'state', 'current_entity_id', 'record_count') %}
        {{ 'or' if not loop.first }} replayed.{{ column }} is distinct from published.{{ column }}
        {%- endfor %}
{% endmacro %}
