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


{#- The same for some columns, to tell whether a row has changed. Hashes of several rows may be combined. -#}
{% macro row_hash(columns) -%}
    {{ return(adapter.dispatch('row_hash', 'onefold')(columns | join(', '))) }}
{%- endmacro %}

{#- The inner hash takes its last column by XOR, so one change to two rows would cancel out. -#}
{% macro default__row_hash(columns) -%}
    hash(hash({{ columns }}))
{%- endmacro %}

{#- xxhash64 passes over a null, so it alone cannot tell which column holds a value. -#}
{% macro spark__row_hash(columns) -%}
    xxhash64({{ columns }}, cast(struct({{ columns }}) as string))
{%- endmacro %}
