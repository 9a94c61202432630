{#- A query for constant rows. "columns" maps each name to its SQL type. -#}
{% macro constant_rows(columns, rows) %}
    {%- for row in rows or [{}] %}
    {{ 'union all' if not loop.first }}
    select
        {%- for name, type in columns.items() %}
        {%- set value = row.get(name) %}
        cast({{ 'null' if value is none else onefold.literal(value | string) }} as {{ onefold.array_type(type[:-2]) if type.endswith('[]') else type }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    {%- endfor %}
    {{ 'where false' if not rows }}
{% endmacro %}


{#- A query with no rows, whose one column is a struct of the relation's columns. -#}
{% macro no_rows_as_struct(relation) -%}
    select {{ onefold.row_as_struct('_onefold_row') }} from (select * from {{ relation }}) as _onefold_row limit 0
{%- endmacro %}


{#- A struct of all the columns of the one table in the from clause, which has this alias. -#}
{% macro row_as_struct(alias) -%}
    {{ return(adapter.dispatch('row_as_struct', 'onefold')(alias)) }}
{%- endmacro %}

{% macro default__row_as_struct(alias) -%}
    {{ alias }}
{%- endmacro %}

{% macro spark__row_as_struct(alias) -%}
    struct(*)
{%- endmacro %}


{#- A query for some rows and their "place" in an order, from 1.
    "leads" is SQL that sorts as the order does, and has a few thousand values. -#}
{% macro numbered_rows(rows, order, leads) -%}
    {{ return(adapter.dispatch('numbered_rows', 'onefold')(rows, order, leads)) }}
{%- endmacro %}

{% macro default__numbered_rows(rows, order, leads) -%}
    select *, row_number() over (order by {{ order }}) as place from {{ rows }}
{%- endmacro %}

{#- A window with no partition would take every row to one task. -#}
{% macro spark__numbered_rows(rows, order, leads) -%}
    with led as (select *, {{ leads }} as _lead from {{ rows }})

    select led.* except (_lead), runs.earlier + row_number() over (partition by led._lead order by {{ order }}) as place
    from led
    inner join (
        select _lead, sum(count(*)) over (order by _lead) - count(*) as earlier from led group by _lead
    ) as runs on led._lead = runs._lead
{%- endmacro %}
