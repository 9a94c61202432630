{#- A hash of text expressions, each after any label that "labels" has in its place.
    Each is given with its length, so that no two lists collide. -#}
{% macro hash_of(expressions, labels=[]) -%}
    md5(concat_ws(
        '|'
        {%- for expression in expressions %},
        {%- set label = labels[loop.index0] | default('') %}
        (length({{ expression }}) + {{ label | length }}) || {{ onefold.literal(':' ~ label) }} || {{ expression }}
        {%- endfor %}
    ))
{%- endmacro %}


{#- A hash of a record's values. An attribute that it lacks leaves no trace. -#}
{% macro fingerprint(attribute_names, types) -%}
    {%- set texts, labels = [onefold.hashed_type_name()], [''] -%}
    {%- for name in attribute_names | sort -%}
        {%- do texts.append(onefold.value_as_text(onefold.quoted(name), onefold.column_type(types.get(name, 'string')))) -%}
        {%- do labels.append(name ~ '=') -%}
    {%- endfor -%}
    {{ onefold.hash_of(texts, labels) }}
{%- endmacro %}
