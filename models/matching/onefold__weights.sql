select
    entity_type,
    matcher,
    attribute,
    level,
    case context
        when 'after_agreement' then 'agreement on ' || parents
        when 'after_disagreement' then 'disagreement on ' || parents
    end as given,
    m,
    u,
    bits,
    case when is_fitted then 'fitted' else 'prior' end as basis,
    decision_bits
from {{ ref('int_onefold__cells') }}
where context = 'alone' or parents != ''
