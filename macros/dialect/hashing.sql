{#- A 64-bit hash of a value of any type. It differs between warehouses, so nothing stores it. -#}
{% macro quick_hash(expression) -%}
    {{ return(adapter.dispatch('quick_hash', 'onefold')(expression)) }}
{%- endmacro %}

{% macro default__quick_hash(expression) -%}
    hash({{ expression }})
{%- endmacro %}
