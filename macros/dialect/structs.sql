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

{% macro spark__struct_of(fields) -%}
    struct(
        {%- for name, expression in fields.items() %}
        {{ expression }} as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}


{#- A struct or an array as text that is the same in every warehouse. -#}
{% macro as_json(value) -%}
    {{ return(adapter.dispatch('as_json', 'onefold')(value)) }}
{%- endmacro %}

{% macro default__as_json(value) -%}
    cast(to_json({{ value }}) as string)
{%- endmacro %}

{% macro spark__as_json(value) -%}
    to_json({{ value }}, map('ignoreNullFields', 'false'))
{%- endmacro %}


{% macro json_of(fields) -%}
    {{ onefold.as_json(onefold.struct_of(fields)) }}
{%- endmacro %}


{% macro json_field(json, name) -%}
    {{ return(adapter.dispatch('json_field', 'onefold')(json, name)) }}
{%- endmacro %}

{% macro default__json_field(json, name) -%}
    json_extract_string(try_cast({{ json }} as json), {{ onefold.literal(name) }})
{%- endmacro %}

{% macro spark__json_field(json, name) -%}
    get_json_object({{ json }}, {{ onefold.literal('$.' ~ name) }})
{%- endmacro %}


{#- A JSON array as an array of text, or null if it is none. -#}
{% macro json_texts(json) -%}
    {{ return(adapter.dispatch('json_texts', 'onefold')(json)) }}
{%- endmacro %}

{% macro default__json_texts(json) -%}
    json_extract_string(try_cast({{ json }} as json), '$[*]')
{%- endmacro %}

{% macro spark__json_texts(json) -%}
    from_json({{ json }}, 'array<string>')
{%- endmacro %}
