{%- set least_pairs, most_unconfirmed = 50, 0.7 -%}

with cells as (
    select * from {{ ref('int_onefold__cells') }}
),

comparisons as (
    select
        entity_type,
        matcher,
        margin_bits,
        cells as cell_numbers,
        {{ onefold.numbered_elements(
            'attribute_bits', 'attribute_number', 'bits'
        ) }}
    from {{ ref('int_onefold__scores') }}
    where decision = 'MATCH'
),

counted_cells as (
    select
        entity_type,
        matcher,
        attribute_number,
        {{ onefold.array_at('cell_numbers', 'attribute_number') }}
            as cell_number,
        count(*) as match_count,
        count(case when margin_bits >= bits then 1 end) as held_out_count
    from comparisons
    group by 1, 2, 3, 4
),

attributes as (
    select
        cells.entity_type,
        cells.matcher,
        cells.attribute,
        cells.finding,
        cells.is_identifying,
        cells.is_personal,
        nullif(cells.counted_with, '') as counted_with,
        coalesce(sum(counted.match_count), 0) as match_count,
        coalesce(sum(counted.held_out_count), 0) as held_out_count,
        coalesce(
            sum(case when cells.agrees then counted.held_out_count end), 0
        ) as agreeing_count,
        sum(
            case
                when cells.agrees and cells.context = 'alone' then cells.u
            end
        ) as chance_agreement
    from cells
    left join counted_cells as counted
        on
            cells.entity_type = counted.entity_type
            and cells.matcher = counted.matcher
            and cells.attribute_number = counted.attribute_number
            and cells.cell_number = counted.cell_number
    where cells.agrees is not null
    group by 1, 2, 3, 4, 5, 6, 7
),

checked as (
    select
        *,
        is_identifying
        and match_count >= {{ least_pairs }}
        and held_out_count - agreeing_count
        > {{ most_unconfirmed }} * match_count as denies_matches
    from attributes
),

-- A person has one name and one birth date. Of several texts, one may be
-- worded anew in each record.
judged as (
    select
        *,
        denies_matches and (
            is_personal
            or 2 * count(case when denies_matches then 1 end)
                over (partition by entity_type, matcher)
            > count(case when is_identifying then 1 end)
                over (partition by entity_type, matcher)
        ) as is_at_fault
    from checked
)

select
    entity_type,
    matcher,
    attribute,
    finding,
    counted_with,
    is_identifying,
    cast(match_count as bigint) as match_count,
    cast(held_out_count as bigint) as held_out_count,
    cast(agreeing_count as double)
    / nullif(held_out_count, 0) as held_out_agreement,
    chance_agreement,
    is_at_fault
from judged
