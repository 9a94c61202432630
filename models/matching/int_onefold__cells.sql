with attributes as (
    select
        entity_type,
        matcher,
        is_fitted,
        decision_bits,
        {{ onefold.numbered_elements(
            'attributes', 'attribute_number', 'fitted'
        ) }}
    from {{ ref('int_onefold__fit') }}
),

cells as (
    select
        *,
        {{ onefold.numbered_elements(
            "fitted['cells']", 'cell_number', 'cell'
        ) }}
    from attributes
)

select
    entity_type,
    matcher,
    attribute_number,
    cell_number,
    fitted['name'] as attribute,
    {{ onefold.array_text("fitted['parents']", ', ') }} as parents,
    {{ onefold.array_text("fitted['counted_with']", ', ') }} as counted_with,
    fitted['finding'] as finding,
    fitted['is_identifying'] as is_identifying,
    fitted['is_personal'] as is_personal,
    cell['context'] as context,
    cell['level'] as level,
    cell['agrees'] as agrees,
    cell['m'] as m,
    cell['u'] as u,
    cell['bits'] as bits,
    is_fitted,
    decision_bits
from cells
