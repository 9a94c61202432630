{#- A commit applies the id rules only to the clusters and ids that a change can reach. -#}

{% macro final_clusters() -%}
    (select * from {{ ref('int_onefold__clusters') }} where is_final)
{%- endmacro %}


{#- A row for each cluster, to compare with entity_states(). -#}
{% macro cluster_states(final_clusters) %}
    select
        entity_type,
        resolver,
        cluster_id,
        case when is_provisional then 'provisional' else 'active' end as state,
        count(*) as record_count,
        {{ onefold.members_hash() }} as members_hash
    from {{ final_clusters }}
    group by entity_type, resolver, cluster_id, is_provisional
{% endmacro %}


{#- A row for each cluster and each live entity. Where they are the same, they share one. -#}
{% macro compared_states(cluster_states, entity_states) %}
    select clusters.cluster_id, entities.entity_id
    from {{ cluster_states }} as clusters
    full join (select * from {{ entity_states }} where state != 'retired') as entities
        using (members_hash, record_count, state)
{% endmacro %}


{#- Every id that a record of a changed cluster or entity ever had. -#}
{% macro affected_ids(ledger, final_clusters, compared) %}
    {%- set accepted = onefold._acceptances(ledger) %}
    select distinct entity_id
    from {{ accepted }} as accepted
    semi join (
        select record_id
        from {{ final_clusters }} as members
        semi join (select cluster_id from {{ compared }} where entity_id is null) as changed using (cluster_id)

        union all

        select record_id
        from {{ accepted }} as members
        semi join (select entity_id from {{ compared }} where cluster_id is null) as changed using (entity_id)
    ) as changed_records using (record_id)
{% endmacro %}


{#- The compared_states() that changed, have a record that had one of some ids, or are judged related. -#}
{% macro affected_states(ledger, final_clusters, compared, ids, judgements) %}
    select * from {{ compared }}
    where cluster_id is null or entity_id is null

    union all

    select unchanged.*
    from {{ compared }} as unchanged
    semi join (
        select cluster_id
        from {{ final_clusters }} as members
        semi join (
            select record_id from {{ onefold._acceptances(ledger) }} as accepted semi join {{ ids }} using (entity_id)
            {%- for side in ('left_id', 'right_id') %}
            union all
            select {{ side }} from {{ judgements }} where verdict = 'related'
            {%- endfor %}
        ) as named using (record_id)
    ) as reached using (cluster_id)
    where unchanged.entity_id is not null
{% endmacro %}


{% macro _acceptances(ledger) -%}
    (select record_id, entity_id from {{ ledger }} where event_type = 'MEMBERSHIP_ACCEPTED')
{%- endmacro %}
