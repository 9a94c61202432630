{%- set staged = [] -%}
{%- for entity_type in onefold.settings().entity_types.values() -%}
    {%- set matchers = entity_type.matchers.values() -%}
    {%- do staged.extend(matchers | selectattr('through')) -%}
{%- endfor -%}

{%- if staged %}
    select
        entity_type,
        left_id,
        right_id,
        verdict,
        description
    from {{ ref('onefold__judgements') }}
{%- else %}
    {{ onefold.user_table(none, [
        'entity_type', 'left_id', 'right_id', 'verdict', 'description',
    ]) }}
{%- endif %}
