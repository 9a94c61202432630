with given as (
    {{ onefold.user_table(
        onefold.settings().labels,
        ['entity_type', 'source_name', 'record_key', 'true_entity']
    ) }}
)

select distinct
    entity_type,
    {{ onefold.record_id('source_name', 'record_key') }} as record_id,
    true_entity
from given
where true_entity is not null
