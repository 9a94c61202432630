{#- A struct, from a mapping of field names to SQL expressions. -#}
{% macro struct_of(fields) -%}
    {{ return(adapter.dispatch('struct_of', 'onefold')(fields)) }}
{%- endmacro %}

{% macro default__struct_of(fields) -%}
    struct_pack(
        {%- for name, expression in fields.items() %}
        {{ name }} := {{ expression }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}


{% macro json_of(fields) -%}
    cast(to_json({{ onefold.struct_of(fields) }}) as string)
{%- endmacro %}


{% macro json_field(json, name) -%}
    {{ return(adapter.dispatch('json_field', 'onefold')(json, name)) }}
{%- endmacro %}

{% macro default__json_field(json, name) -%}
    json_extract_string(try_cast({{ json }} as json), {{ onefold.literal(name) }})
{%- endmacro %}
