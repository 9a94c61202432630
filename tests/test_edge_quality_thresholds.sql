with promiscuous as (
    {{ onefold.identifiers_above(
        'test_threshold',
        onefold.kept_identifiers(),
        ref('int_onefold__allowed_identifiers')
    ) }}
)

select
    entity_type as entity_type_a,
    identifier_type as identifier_type_a,
    identifier_value as identifier_value_a,
    unique_connections,
    threshold as error_threshold
from promiscuous
