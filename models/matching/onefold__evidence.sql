with scores as not materialized (
    select * from {{ ref('int_onefold__scores') }}
    where weight_bits is not null
),

cells as (
    select * from {{ ref('int_onefold__cells') }}
),

comparisons as (
    select
        entity_type,
        matcher,
        left_id,
        right_id,
        generate_subscripts(cells, 1) as attribute_number,
        unnest(cells) as cell_number,
        unnest(attribute_bits) as bits
    from scores
),

terms as (
    select
        comparisons.entity_type,
        comparisons.matcher,
        comparisons.left_id,
        comparisons.right_id,
        cells.attribute,
        case
            when comparisons.cell_number < 0 then 'missing' else cells.level
        end as level,
        cast(comparisons.bits as double) as bits
    from comparisons
    inner join cells
        on
            comparisons.entity_type = cells.entity_type
            and comparisons.matcher = cells.matcher
            and comparisons.attribute_number = cells.attribute_number
            and greatest(comparisons.cell_number, 0) = cells.cell_number

    union all

    select
        entity_type,
        matcher,
        left_id,
        right_id,
        null as attribute,
        unnest(['prior', 'relatives', 'rivals']) as level,
        unnest([prior_bits, relatives_bits, rivals_bits]) as bits
    from scores
)

select
    entity_type,
    matcher,
    left_id,
    right_id,
    attribute,
    level,
    case
        when bits > 0.01 then 'supports'
        when bits < -0.01 then 'contradicts'
        else 'neutral'
    end as direction,
    bits
from terms
