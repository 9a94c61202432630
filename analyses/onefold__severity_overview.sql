select
    entity_type_a as entity_type,
    identifier_type_a as identifier_type,
    severity,
    count(*) as identifier_count,
    count(*) filter (where is_filtered) as filtered_count,
    max(unique_connections) as most_connections
from {{ ref('edge_distributions') }}
group by entity_type_a, identifier_type_a, severity
order by most_connections desc, entity_type asc, identifier_type asc
