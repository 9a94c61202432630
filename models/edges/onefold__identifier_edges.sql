select distinct
    near.entity_type as entity_type_a,
    near.identifier_type as identifier_type_a,
    near.identifier_value as identifier_value_a,
    far.identifier_type as identifier_type_b,
    far.identifier_value as identifier_value_b,
    {{ onefold.each_element('near.reported_by') }} as source_name
from {{ onefold.kept_identifiers() }} as near
inner join {{ onefold.kept_identifiers() }} as far
    on near.record_id = far.record_id
where
    not near.is_key
    and (
        near.identifier_type != far.identifier_type
        or near.identifier_value != far.identifier_value
    )
