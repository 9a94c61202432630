select
    entity_type,
    matcher,
    left_id,
    right_id,
    score
from {{ ref('int_onefold__scores') }}
