{#- A row for each id whose last change is being undone, with the cluster that has the records
    which it had before. Records that were never seen until today do not count.

    The arguments name CTEs of onefold__ledger. -#}
{% macro undone_changes(members, memberships) %}
    with last_changes as (
        select
            entity_id,
            max_by(coalesce(ended_commit_id, accepted_commit_id), coalesce(valid_to_seq, valid_from_seq)) as commit_id
        from {{ memberships }}
        group by entity_id
    ),

    {#- Each id's records just before that change, and those that joined in it. -#}
    touched as (
        select
            memberships.entity_id,
            last_changes.commit_id,
            memberships.accepted_commit_id = last_changes.commit_id as has_joined,
            memberships.previous_entity_id,
            members.cluster_id,
            members.is_event,
            latest.entity_id as latest_entity_id,
            latest.valid_to_seq is null as is_present
        from {{ memberships }} as memberships
        inner join last_changes on memberships.entity_id = last_changes.entity_id
        inner join (select * from {{ memberships }} where is_latest) as latest on memberships.record_id = latest.record_id
        left join {{ members }} as members on memberships.record_id = members.record_id
        where memberships.valid_to_seq is null or memberships.ended_commit_id = last_changes.commit_id
    ),

    reunited as (
        select former.entity_id, former.cluster_id
        from (
            select entity_id, min(cluster_id) as cluster_id, count(*) as record_count
            from touched
            where not has_joined
            group by entity_id
            having count(cluster_id) = count(*) and min(cluster_id) = max(cluster_id)
        ) as former
        inner join (
            select cluster_id, count(*) as record_count
            from {{ members }} as members
            semi join {{ memberships }} as memberships on members.record_id = memberships.record_id
            group by cluster_id
        ) as clusters on former.cluster_id = clusters.cluster_id and former.record_count = clusters.record_count
    ),

    {#- An id's change is reversed if its former records are together, and all who joined are back where they were. -#}
    reversed as (
        select touched.entity_id, touched.commit_id
        from touched
        left join reunited as origins
            on case when touched.has_joined then touched.previous_entity_id else touched.entity_id end = origins.entity_id
        group by touched.entity_id, touched.commit_id
        having bool_and(
            case
                when touched.has_joined and touched.previous_entity_id is null then touched.cluster_id is null
                else coalesce(touched.cluster_id = origins.cluster_id, false)
            end
        )
    )

    {#- So must be the change of each id that its records went to, and in the same commit. -#}
    select touched.entity_id, touched.cluster_id, count(*) filter (where not touched.is_event) as record_count
    from touched
    semi join reversed as own on touched.entity_id = own.entity_id
    left join reversed as others on touched.latest_entity_id = others.entity_id and touched.commit_id = others.commit_id
    where not touched.has_joined
    group by touched.entity_id, touched.cluster_id
    having bool_and(others.entity_id is not null and (touched.is_present or touched.latest_entity_id = touched.entity_id))
{% endmacro %}
