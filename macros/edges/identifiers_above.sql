{#- The identifiers, allowed ones aside, with more connections than a column of edge_limits().

    Counting distinct neighbours needs a join. Adding up each record's identifiers does
    not, and can only give more, so the join runs on the few that this leaves in doubt. The sums
    are by hash, which is quicker, and where two identifiers collide gives only more again.

    The join also leaves out a record with hundreds of identifier_groups(), which alone puts
    its identifiers above their thresholds. Their count is then a lower bound. -#}
{% macro identifiers_above(threshold, identifiers, allowed) %}
    {%- set hash = onefold.quick_hash('entity_type, identifier_type, identifier_value') %}
    with limits as (
        select entity_type, identifier_type, {{ threshold }} as threshold
        from ({{ onefold.edge_limits() }})
        where {{ threshold }} is not null
    ),

    in_doubt as (
        select {{ hash }} as identifier_hash
        from {{ identifiers }} as identifiers
        inner join limits using (entity_type, identifier_type)
        where not identifiers.is_key
        group by identifier_hash
        having sum(identifiers.most_neighbours) > min(limits.threshold)
    ),

    candidates as (
        select candidates.*, limits.threshold
        from ({{ onefold.identifiers_except(identifiers, allowed) }}) as candidates
        semi join in_doubt on {{ hash }} = in_doubt.identifier_hash
        inner join limits using (entity_type, identifier_type)
    ),

    neighbours as (
        select * from {{ identifiers }} as identifiers semi join candidates using (record_id)
    ),

    neighbour_groups as ({{ onefold.identifier_groups('neighbours') }}),

    sized as (
        select candidates.*, records.neighbour_count, records.group_count > greatest(candidates.threshold + 1, 100) as is_crowded
        from candidates
        inner join (
            select record_id, count(*) as group_count, cast(sum(group_size) as bigint) - 1 as neighbour_count
            from neighbour_groups
            group by record_id
        ) as records using (record_id)
    ),

    counts as (
        select entity_type, identifier_type, identifier_value, threshold, cast(sum(neighbour_count) as bigint) as neighbour_count
        from ({{ onefold.neighbour_counts('(select * from sized where not is_crowded)', 'neighbour_groups', ['threshold']) }})
        group by entity_type, identifier_type, identifier_value, threshold

        union all

        select entity_type, identifier_type, identifier_value, threshold, neighbour_count
        from sized
        where is_crowded
    )

    select entity_type, identifier_type, identifier_value, max(neighbour_count) as unique_connections, threshold
    from counts
    where neighbour_count > threshold
    group by entity_type, identifier_type, identifier_value, threshold
{% endmacro %}
