select
    entity_type,
    record_id,
    entity_id,
    valid_from_seq,
    valid_to_seq
from ({{ onefold.memberships(ref('onefold__ledger').render()) }})
