{#- The id rules. A row for each id that today's records could keep, with the cluster
    that inherits it. Where several go to one cluster, one of them "survives".

    The arguments name CTEs of onefold__ledger. -#}
{% macro inherited_ids(members, memberships, entities, undone) %}
    {#- A record could keep the last id that it had, and any id that was retired while it had it. -#}
    with former_ids as (
        select
            memberships.entity_id,
            members.cluster_id,
            members.is_event,
            memberships.valid_to_seq is null as is_member,
            memberships.previous_entity_id,
            -- Any record is senior to any event.
            memberships.valid_from_seq + case when members.is_event then {{ 2 ** 62 }} else 0 end as seniority
        from {{ memberships }} as memberships
        inner join {{ members }} as members on memberships.record_id = members.record_id
        left join (select * from {{ entities }} where state = 'retired') as retired on memberships.entity_id = retired.entity_id
        left join {{ undone }} as undone on memberships.entity_id = undone.entity_id
        -- An id whose last change is undone goes back to its cluster, whoever else had it.
        where (memberships.is_latest or memberships.valid_to_seq > retired.retired_seq) and undone.entity_id is null
    ),

    parts as (
        select
            entity_id,
            cluster_id,
            bool_or(is_member) as has_members,
            count(*) as member_count,
            count(*) filter (where not is_event) as record_count,
            min(seniority) as seniority,
            min_by(coalesce(previous_entity_id, ''), seniority) as came_from
        from former_ids
        group by entity_id, cluster_id
    ),

    {#- Nearly every id is the only one of just one cluster. The others need ranking. -#}
    marked_parts as (
        select
            *,
            entity_id in (select entity_id from parts group by entity_id having count(*) > 1)
            or cluster_id in (select cluster_id from parts group by cluster_id having count(*) > 1) as is_contested
        from parts
    ),

    contested_parts as (
        select
            parts.*,
            entities.successor_id is not null as was_merged,
            parts.seniority = min(parts.seniority) over (partition by parts.entity_id) as is_senior,
            2 * parts.member_count > sum(parts.member_count) over (partition by parts.entity_id) as is_majority,
            -- A merged id returns only where no other is left, the last one merged first.
            row_number() over (
                partition by parts.cluster_id
                order by
                    entities.successor_id is not null,
                    parts.record_count desc,
                    case when entities.successor_id is not null then entities.retired_seq end desc,
                    entities.created_seq
            ) as precedence
        from marked_parts as parts
        inner join {{ entities }} as entities on parts.entity_id = entities.entity_id
        where parts.is_contested
    ),

    {#- A part that came in by a merge and leaves again has its own id to go back to, however it has grown. -#}
    ranked_parts as (
        select
            parts.*,
            row_number() over (
                partition by parts.entity_id
                order by
                    parts.has_members desc,
                    undone.entity_id is not null,
                    parts.record_count desc,
                    case when parts.record_count = 0 then parts.member_count end desc,
                    parts.precedence > 1,
                    parts.seniority
            ) as part_rank
        from contested_parts as parts
        left join contested_parts as undone
            on
                parts.came_from = undone.entity_id
                and parts.cluster_id = undone.cluster_id
                and undone.was_merged and undone.is_majority and not parts.is_senior
    )

    select inherited.entity_id, inherited.cluster_id, inherited.record_count, inherited.survives and undone.entity_id is null as survives
    from (
        select entity_id, cluster_id, record_count, precedence = min(precedence) over (partition by cluster_id) as survives
        from ranked_parts
        where part_rank = 1

        union all

        select entity_id, cluster_id, record_count, true as survives
        from marked_parts
        where not is_contested
    ) as inherited
    left join {{ undone }} as undone on inherited.cluster_id = undone.cluster_id

    union all

    select entity_id, cluster_id, record_count, true as survives
    from {{ undone }}
{% endmacro %}
