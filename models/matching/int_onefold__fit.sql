select
    entity_type,
    matcher,
    format_version,
    settings_digest,
    fitted_at,
    is_fitted,
    decision_bits,
    lookalike_odds,
    match_odds,
    attributes,
    frequencies,
    blocking_keys,
    largest_block,
    witnesses,
    counted_attribute,
    holders
from {{ ref('int_onefold__matching') }}
where format_version is not null
