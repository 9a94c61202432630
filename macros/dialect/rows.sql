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


{#- A query with no rows, whose one column is a struct of the relation's columns. -#}
{% macro no_rows_as_struct(relation) -%}
    {{ return(adapter.dispatch('no_rows_as_struct', 'onefold')(relation)) }}
{%- endmacro %}

{% macro default__no_rows_as_struct(relation) -%}
    select _onefold_row from {{ relation }} as _onefold_row limit 0
{%- endmacro %}
