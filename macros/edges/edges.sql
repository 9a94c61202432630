{#- An edge from each identifier in "near" to every other one that "far" has on its record. -#}
{% macro edges(near, far) %}
    select
        near.entity_type as entity_type_a,
        near.identifier_type as identifier_type_a,
        near.identifier_value as identifier_value_a,
        far.identifier_type as identifier_type_b,
        far.identifier_value as identifier_value_b,
        near.reported_by
    from {{ near }} as near
    inner join {{ far }} as far
        on near.record_id = far.record_id
    where
        not near.is_key
        and (
            near.identifier_type != far.identifier_type
            or near.identifier_value != far.identifier_value
        )
{% endmacro %}


{% macro connection_count() -%}
    count(distinct (identifier_type_b, identifier_value_b))
{%- endmacro %}


{#- The rows of "identifiers" that are not in "excluded". -#}
{% macro identifiers_except(identifiers, excluded) %}
    select identifiers.*
    from {{ identifiers }} as identifiers
    anti join {{ excluded }} as excluded
        using (entity_type, identifier_type, identifier_value)
{% endmacro %}


{#- The identifiers, allowed ones aside, with more connections than a column of edge_limits().

    Counting distinct neighbours needs a join. Adding up each record's identifiers does
    not, and can only give more, so the join runs on the few that this leaves in doubt. The sums
    are by hash, which is quicker, and where two identifiers collide gives only more again. -#}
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

    suspects as (
        select identifiers.*
        from {{ identifiers }} as identifiers
        semi join in_doubt on {{ hash }} = in_doubt.identifier_hash
    ),

    sightings as (
        {{ onefold.identifiers_except('suspects', allowed) }}
    ),

    counts as (
        select
            entity_type_a as entity_type,
            identifier_type_a as identifier_type,
            identifier_value_a as identifier_value,
            {{ onefold.connection_count() }} as unique_connections
        from ({{ onefold.edges('sightings', identifiers) }})
        group by entity_type_a, identifier_type_a, identifier_value_a
    )

    select counts.*, limits.threshold
    from counts
    inner join limits using (entity_type, identifier_type)
    where counts.unique_connections > limits.threshold
{% endmacro %}
