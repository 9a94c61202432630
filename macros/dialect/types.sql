{#- A column type as {"is_array", "family", "name"}, the last two being an array's elements'. -#}
{% macro column_type(name) %}
    {{ return(adapter.dispatch('column_type', 'onefold')(name)) }}
{% endmacro %}

{% macro default__column_type(name) %}
    {% set element = modules.re.sub('\\[\\d*\\]$', '', name) %}
    {% set families = {
        'integer': 'U?(TINY|SMALL|BIG)INT|U?INTEGER',
        'fraction': 'FLOAT|DOUBLE|DECIMAL.*',
        'boolean': 'BOOLEAN',
        'date': 'DATE',
        'timestamp': 'TIMESTAMP(_S|_MS|_NS)?',
        'instant': 'TIMESTAMP WITH TIME ZONE',
        'text': '.*',
    } %}
    {% for family, pattern in families.items() if modules.re.fullmatch(pattern, element) %}
        {{ return({'is_array': element != name, 'family': family, 'name': element}) }}
    {% endfor %}
{% endmacro %}


{#- A scalar as text that is the same in every time zone, and for 42 and 42.0. -#}
{% macro as_text(expression, family) -%}
    {{ return(adapter.dispatch('as_text', 'onefold')(expression, family)) }}
{%- endmacro %}

{% macro default__as_text(expression, family) -%}
    {%- if family == 'fraction' -%}
        regexp_replace(cast({{ expression }} as string), '\.0+$', '')
    {%- elif family == 'instant' -%}
        cast({{ onefold.as_utc(expression, family) }} as string)
    {%- else -%}
        cast({{ expression }} as string)
    {%- endif -%}
{%- endmacro %}


{% macro as_utc(expression, family) -%}
    {{ return(adapter.dispatch('as_utc', 'onefold')(expression, family)) }}
{%- endmacro %}

{% macro default__as_utc(expression, family) -%}
    {%- if family == 'instant' -%}
        make_timestamp(epoch_us({{ expression }}))
    {%- else -%}
        cast({{ expression }} as timestamp)
    {%- endif -%}
{%- endmacro %}


{#- The columns of a query, as a mapping from name to type name. -#}
{% macro describe(query) %}
    {{ return(adapter.dispatch('describe', 'onefold')(query)) }}
{% endmacro %}

{% macro default__describe(query) %}
    {% set columns = {} %}
    {% for row in run_query('describe ' ~ query) %}
        {% do columns.update({row[0]: row[1]}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
