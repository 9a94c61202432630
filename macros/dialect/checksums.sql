{#- An aggregate: a checksum of the rows' values, in any row order. Ledgers store it,
    so every warehouse must give the same text. -#}
{% macro rows_checksum(columns) -%}
    {%- set texts = [] -%}
    {%- for column in columns -%}
        {%- do texts.append('coalesce(cast(' ~ column ~ " as string), '')") -%}
    {%- endfor -%}
    {%- set row_hash = "md5(concat_ws('|', " ~ texts | join(', ') ~ '))' -%}
    concat(count(*), ':', coalesce(bit_xor({{ onefold.hex_to_integer('left(' ~ row_hash ~ ', 15)') }}), 0))
{%- endmacro %}


{% macro hex_to_integer(digits) -%}
    {{ return(adapter.dispatch('hex_to_integer', 'onefold')(digits)) }}
{%- endmacro %}

{% macro default__hex_to_integer(digits) -%}
    cast('0x' || {{ digits }} as bigint)
{%- endmacro %}
