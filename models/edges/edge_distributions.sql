{%- set identifiers = ref('stg_onefold__identifiers') -%}
{%- set labels = onefold.array_map(
    'connections.sources',
    "element['name'] || ' (' || (-element['scarcity']) || ')'"
) -%}

with identifier_groups as (
    {{ onefold.identifier_groups(identifiers) }}
),

allowed as (
    select * from {{ ref('int_onefold__allowed_identifiers') }}
),

limits as (
    {{ onefold.edge_limits() }}
),

-- Each identifier under its sources, and under a null that stands for them all.
by_source as (
    select
        *,
        {{ onefold.each_element('array_append(reported_by, null)') }}
            as source_name
    from {{ identifiers }}
),

by_type as (
    {{ onefold.neighbour_counts(
        'by_source', 'identifier_groups', ['source_name']
    ) }}
),

counts as (
    select
        entity_type as entity_type_a,
        identifier_type as identifier_type_a,
        identifier_value as identifier_value_a,
        source_name,
        cast(sum(neighbour_count) as bigint) as neighbour_count,
        array_agg(neighbour_type) as neighbour_types
    from by_type
    where neighbour_count > 0
    group by entity_type, identifier_type, identifier_value, source_name
),

connections as (
    select
        entity_type_a,
        identifier_type_a,
        identifier_value_a,
        max(neighbour_count) as unique_connections,
        array_sort(array_distinct(flatten(array_agg(neighbour_types))))
            as neighbour_types,
        array_sort(
            array_agg(
                {{ onefold.struct_of({
                    'scarcity': '-neighbour_count', 'name': 'source_name'
                }) }}
            ) filter (where source_name is not null)
        ) as sources
    from counts
    group by entity_type_a, identifier_type_a, identifier_value_a
)

select
    connections.entity_type_a,
    connections.identifier_type_a,
    connections.identifier_value_a,
    connections.unique_connections,
    {{ onefold.array_text('connections.neighbour_types', ', ') }}
        as connected_types,
    {{ onefold.array_text(labels, ', ') }} as source_distribution,
    case
        when connections.unique_connections > limits.critical_threshold
            then 'CRITICAL'
        when connections.unique_connections > limits.error_threshold
            then 'ERROR'
        when connections.unique_connections > limits.warning_threshold
            then 'WARNING'
        else 'OK'
    end as severity,
    allowed.identifier_value is not null as is_allowed,
    coalesce(connections.unique_connections > limits.filter_threshold, false)
    and not is_allowed as is_filtered
from connections
inner join limits
    on
        connections.entity_type_a = limits.entity_type
        and connections.identifier_type_a = limits.identifier_type
left join allowed
    on
        connections.entity_type_a = allowed.entity_type
        and connections.identifier_type_a = allowed.identifier_type
        and connections.identifier_value_a = allowed.identifier_value
