{#- An aggregate: a checksum of the rows' values, in any row order. Ledgers store it,
    so every warehouse must give the same text. "columns" maps each name to its SQL type. -#}
{% macro rows_checksum(columns) -%}
    {%- set texts = [] -%}
    {%- for name, type in columns.items() -%}
        {#- Warehouses print fractions differently, but scale them alike by a power of two. -#}
        {%- set value = 'cast(floor(' ~ name ~ ' * ' ~ 2 ** 40 ~ ') as bigint)' if type == 'double' else name -%}
        {%- do texts.append('coalesce(cast(' ~ value ~ " as string), '')") -%}
    {%- endfor -%}
    {%- set row_hash = "md5(concat_ws('|', " ~ texts | join(', ') ~ '))' -%}
    concat(count(*), ':', coalesce(bit_xor({{ onefold.hex_to_integer('left(' ~ row_hash ~ ', 15)') }}), 0))
{%- endmacro %}


{#- The same at a sixth of the cost. Another warehouse or release may give
    another text, so a stored one can show that rows are unchanged but not that they changed. -#}
{% macro rows_hash(columns) -%}
    concat(count(*), ':', coalesce({{ onefold.sum_of_hashes(onefold.quick_hash(columns | join(', '))) }}, 0))
{%- endmacro %}


{% macro sum_of_hashes(hash) -%}
    sum(cast({{ hash }} as decimal(20, 0)))
{%- endmacro %}


{% macro hex_to_integer(digits) -%}
    {{ return(adapter.dispatch('hex_to_integer', 'onefold')(digits)) }}
{%- endmacro %}

{% macro default__hex_to_integer(digits) -%}
    cast('0x' || {{ digits }} as bigint)
{%- endmacro %}

{% macro spark__hex_to_integer(digits) -%}
    cast(conv({{ digits }}, 16, 10) as bigint)
{%- endmacro %}
