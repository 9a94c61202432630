{#- A CTE that is read twice would be stored whole, for any look-up. -#}
{%- set scores = ref('int_onefold__scores') -%}
{%- set others = [] -%}
{%- for name in ('prior', 'relatives', 'rivals') -%}
    {%- do others.append(onefold.struct_of(
        {'level': onefold.literal(name), 'bits': name ~ '_bits'}
    )) -%}
{%- endfor -%}

with cells as (
    select * from {{ ref('int_onefold__cells') }}
),

comparisons as (
    select
        entity_type,
        matcher,
        left_id,
        right_id,
        cells as cell_numbers,
        {{ onefold.numbered_elements(
            'attribute_bits', 'attribute_number', 'bits'
        ) }}
    from {{ scores }}
),

numbered_comparisons as (
    select
        *,
        {{ onefold.array_at('cell_numbers', 'attribute_number') }}
            as cell_number
    from comparisons
),

other_terms as (
    select
        entity_type,
        matcher,
        left_id,
        right_id,
        {{ onefold.each_element(onefold.array_of(others)) }} as term
    from {{ scores }}
    where weight_bits is not null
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
    from numbered_comparisons as comparisons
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
        term['level'] as level,
        term['bits'] as bits
    from other_terms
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
