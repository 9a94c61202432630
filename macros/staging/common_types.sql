{#- The type of a column that several sources feed.

    It is the sources' own if they agree on one of the families in "keeps", and
    otherwise text. It is an array if any of them is. -#}
{% macro common_type(types, keeps) %}
    {% set families = types | map(attribute='family') | unique | sort %}
    {% set agree = families | length == 1 or families == ['fraction', 'integer'] %}
    {% set is_kept = agree and families[0] in keeps %}
    {{ return({
        'is_array': types | selectattr('is_array') | list | length > 0,
        'family': families[0] if is_kept else 'text',
        'name': types[0].name if is_kept else 'string',
    }) }}
{% endmacro %}


{#- An input as a column's common type. With no input, a null of that type. -#}
{% macro as_type(input, type) -%}
    {%- if not input -%}
        cast(null as {{ onefold.array_type(type.name) if type.is_array else type.name }})
    {%- elif input.type.is_array -%}
        {%- set element = onefold.as_text('element', input.type.family) if type.family == 'text' else 'element' -%}
        {{ onefold.array_map(input.sql, element) }}
    {%- else -%}
        {%- set value = onefold.as_text(input.sql, input.type.family) if type.family == 'text' else input.sql -%}
        {{ 'case when ' ~ input.sql ~ ' is not null then ' ~ onefold.array_of([value]) ~ ' end' if type.is_array else value }}
    {%- endif -%}
{%- endmacro %}


{% macro input_text(input) -%}
    {{ onefold.as_text(input.sql, input.type.family) }}
{%- endmacro %}
