{#- A hash of text expressions. Each is given with its length, so that no two lists collide. -#}
{% macro hash_of(expressions) -%}
    md5(concat_ws(
        '|'
        {%- for expression in expressions %},
        length({{ expression }}) || ':' || {{ expression }}
        {%- endfor %}
    ))
{%- endmacro %}


{#- A hash of a record's values. An attribute that it lacks leaves no trace. -#}
{% macro fingerprint(attribute_names, records) -%}
    {%- set types = onefold.describe(records) if onefold.is_building() else {} -%}
    {%- set parts = [onefold.hashed_type_name()] -%}
    {%- for name in attribute_names | sort -%}
        {%- set text = onefold.value_as_text(onefold.quoted(name), onefold.column_type(types.get(name, 'string'))) -%}
        {%- do parts.append('(' ~ onefold.literal(name ~ '=') ~ ' || ' ~ text ~ ')') -%}
    {%- endfor -%}
    {{ onefold.hash_of(parts) }}
{%- endmacro %}
