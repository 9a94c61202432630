with blocking_keys as (
    select
        entity_type,
        matcher,
        {{ onefold.each_element('blocking_keys') }} as planned
    from {{ ref('int_onefold__fit') }}
)

select
    entity_type,
    matcher,
    {{ onefold.array_text("planned['parts']", ' + ') }} as blocking_key,
    planned['is_used'] as is_used,
    planned['pair_count'] as pair_count,
    planned['new_pair_count'] as new_pair_count,
    planned['capped_block_count'] as capped_block_count,
    planned['largest_block_size'] as largest_block_size,
    planned['largest_block_record_id'] as largest_block_record_id
from blocking_keys
