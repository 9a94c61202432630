select
    entity_type,
    resolver,
    is_final,
    record_id,
    cluster_id
from {{ ref('int_onefold__clusters') }}
