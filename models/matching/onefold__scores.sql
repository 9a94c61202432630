select
    entity_type,
    matcher,
    left_id,
    right_id,
    score,
    weight_bits,
    decision,
    levels,
    is_possibly_related
from {{ ref('int_onefold__scores') }}
