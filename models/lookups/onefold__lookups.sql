select
    entity_type,
    source_name,
    record_key,
    entity_id,
    score,
    decision,
    nearest_entity_id,
    matcher
from {{ ref('int_onefold__lookups') }}
