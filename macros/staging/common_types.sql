{#- The type of a column that several sources feed.

    It is the sources' own if they agree on one of the families in "keeps", and
    otherwise text. It is an array if any of them is. -#}
{% macro common_type(types, keeps) %}
    {% set families = types | map(attribute='family') | unique | sort %}
    {% set agree = families | length == 1 or families == ['fraction', 'integer'] %}
    {#- Widened to another type, a single-precision 0.1 is 0.10000000149. -#}
    {% set names = types | map(attribute='name') | map('lower') | unique | list %}
    {% set is_kept = agree and ('float' not in names or names | length == 1) and families[0] in keeps %}
    {{ return({
        'is_array': types | selectattr('is_array') | list | length > 0,
        'family': families[0] if is_kept else 'text',
        'name': types[0].name if is_kept else 'string',
    }) }}
{% endmacro %}


{#- An input as a column's common type. With no input, a null of that type.
    A number that joins other sources' text takes their decimal mark. -#}
{% macro as_type(input, type, decimal_mark=none) -%}
    {%- if not input -%}
        {{ return('cast(null as ' ~ (onefold.array_type(type.name) if type.is_array else type.name) ~ ')') }}
    {%- endif -%}
    {%- set given = 'element' if input.type.is_array else input.sql -%}
    {%- set text = onefold.as_text(given, input.type.family) -%}
    {%- set marked = dbt.replace(text, "'.'", "','") if decimal_mark == ',' and input.type.family == 'fraction' else text -%}
    {%- set value = marked if type.family == 'text' else given -%}
    {%- if input.type.is_array -%}
        {{ onefold.array_map(input.sql, value) }}
    {%- elif type.is_array -%}
        case when {{ input.sql }} is not null then {{ onefold.array_of([value]) }} end
    {%- else -%}
        {{ value }}
    {%- endif -%}
{%- endmacro %}


{% macro input_text(input) -%}
    {{ onefold.as_text(input.sql, input.type.family) }}
{%- endmacro %}


{#- A value of a column_type() as one text, with times in UTC and arrays as JSON. -#}
{% macro value_as_text(value, type) -%}
    {%- set text = onefold.as_type({'sql': value, 'type': type}, {'family': 'text', 'is_array': type.is_array}) -%}
    {{ onefold.as_json(text) if type.is_array else text }}
{%- endmacro %}


{#- A mapping from a relation's columns to the names of their types. Outside a build it is empty. -#}
{% macro column_types(relation) %}
    {{ return(onefold.describe(relation) if onefold.is_building() else {}) }}
{% endmacro %}
