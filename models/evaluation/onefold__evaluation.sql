select
    entity_type,
    resolver,
    truth,
    threshold,
    example_count,
    pairwise_precision,
    pairwise_recall,
    pairwise_f1,
    b_cubed_precision,
    b_cubed_recall,
    b_cubed_f1
from {{ ref('int_onefold__evaluation') }}
