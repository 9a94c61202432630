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
    statistics,
    blocking_keys,
    largest_block,
    lowest_profiles,
    judgement_count,
    attribute_number,
    form,
    frequency
from {{ ref('int_onefold__matching') }}
where format_version is not null
