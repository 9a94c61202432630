select
    entity_type,
    matcher,
    left_id,
    right_id,
    score,
    star,
    weight_bits,
    decision,
    levels,
    is_possibly_related,
    is_contradicted,
    margin_bits,
    confidence,
    cells,
    attribute_bits,
    prior_bits,
    relatives_bits,
    rivals_bits
from {{ ref('int_onefold__matching') }}
where score is not null
