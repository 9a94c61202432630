select
    identifier_value_a as identifier_value,
    unique_connections,
    severity,
    is_filtered,
    source_distribution,
    identifier_type_a as identifier_type,
    entity_type_a as entity_type,
    connected_types
from {{ ref('edge_distributions') }}
where severity != 'OK'
order by unique_connections desc, identifier_value asc
