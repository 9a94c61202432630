select
    entity_type,
    resolver,
    is_final,
    record_id,
    cluster_id,
    is_provisional
from {{ ref('int_onefold__clusters') }}
