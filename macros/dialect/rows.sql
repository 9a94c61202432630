{#- A query for constant rows. "columns" maps each name to its SQL type. -#}
{% macro constant_rows(columns, rows) %}
    {%- for row in rows or [{}] %}
    {{ 'union all' if not loop.first }}
    select
        {%- for name, type in columns.items() %}
        {%- set value = row.get(name) %}
        cast({{ 'null' if value is none else onefold.literal(value | string) }} as {{ type }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    {%- endfor %}
    {{ 'where false' if not rows }}
{% endmacro %}
