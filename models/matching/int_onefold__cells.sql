with attributes as (
    select
        entity_type,
        matcher,
        is_fitted,
        decision_bits,
        unnest(attributes) as fitted,
        generate_subscripts(attributes, 1) as attribute_number
    from {{ ref('int_onefold__fit') }}
),

cells as (
    select
        *,
        unnest(fitted['cells']) as cell,
        generate_subscripts(fitted['cells'], 1) - 1 as cell_number
    from attributes
)

select
    entity_type,
    matcher,
    attribute_number,
    cell_number,
    fitted['name'] as attribute,
    array_to_string(fitted['anchors'], ', ') as anchors,
    cell['context'] as context,
    cell['level'] as level,
    cell['m'] as m,
    cell['u'] as u,
    cell['bits'] as bits,
    is_fitted,
    decision_bits
from cells
