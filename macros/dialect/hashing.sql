{#- A 64-bit hash of values of any type. It may differ between warehouses and their releases. -#}
{% macro quick_hash(expression) -%}
    {{ return(adapter.dispatch('quick_hash', 'onefold')(expression)) }}
{%- endmacro %}

{% macro default__quick_hash(expression) -%}
    hash({{ expression }})
{%- endmacro %}

{% macro spark__quick_hash(expression) -%}
    xxhash64({{ expression }})
{%- endmacro %}
