select
    entity_type,
    record_id,
    entity_id,
    valid_from_seq,
    valid_to_seq
from ({{ onefold.stays(ref('onefold__ledger').render()) }})
