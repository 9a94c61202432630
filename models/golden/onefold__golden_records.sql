{%- set survivors = ref('int_onefold__survivors').render() -%}
{%- set columns = ['entity_type', 'entity_id'] -%}
{%- for name in onefold.published_attributes(survivors) -%}
    {%- do columns.append(onefold.quoted(name)) -%}
{%- endfor -%}

select
    {{ columns | join(', ') }},
    is_anonymous
from {{ survivors }}
