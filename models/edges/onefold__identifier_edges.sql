with edges as (
    {{ onefold.edges(onefold.kept_identifiers(), onefold.kept_identifiers()) }}
)

select distinct
    entity_type_a,
    identifier_type_a,
    identifier_value_a,
    identifier_type_b,
    identifier_value_b,
    {{ onefold.each_element('reported_by') }} as source_name
from edges
