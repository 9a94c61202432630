{#- A column type as {"is_array", "family", "name"}, the last two being an array's elements'. -#}
{% macro column_type(name) %}
    {% set element, families = adapter.dispatch('type_patterns', 'onefold')() %}
    {% set array = modules.re.fullmatch(element, name) %}
    {% set scalar = array.group(1) if array else name %}
    {% for family, pattern in dict(families, text='(?s).*').items() if modules.re.fullmatch(pattern, scalar) %}
        {{ return({'is_array': array is not none, 'family': family, 'name': scalar}) }}
    {% endfor %}
{% endmacro %}

{% macro default__type_patterns() %}
    {{ return(('(.*)\\[\\d*\\]', {
        'integer': 'U?(TINY|SMALL|BIG)INT|U?INTEGER',
        'fraction': 'FLOAT|DOUBLE|DECIMAL.*',
        'boolean': 'BOOLEAN',
        'date': 'DATE',
        'timestamp': 'TIMESTAMP(_S|_MS|_NS)?',
        'instant': 'TIMESTAMP WITH TIME ZONE',
    })) }}
{% endmacro %}

{% macro spark__type_patterns() %}
    {{ return(('array<(.*)>', {
        'integer': '(tiny|small|big)?int',
        'fraction': 'float|double|decimal.*',
        'boolean': 'boolean',
        'date': 'date',
        'timestamp': 'timestamp_ntz',
        'instant': 'timestamp',
    })) }}
{% endmacro %}


{% macro array_type(element) -%}
    {{ return(adapter.dispatch('array_type', 'onefold')(element)) }}
{%- endmacro %}

{% macro default__array_type(element) -%}
    {{ element }}[]
{%- endmacro %}

{% macro spark__array_type(element) -%}
    array<{{ element }}>
{%- endmacro %}


{#- "fields" is SQL such as "name string, age integer". -#}
{% macro struct_type(fields) -%}
    {{ return(adapter.dispatch('struct_type', 'onefold')(fields)) }}
{%- endmacro %}

{% macro default__struct_type(fields) -%}
    struct({{ fields }})
{%- endmacro %}

{% macro spark__struct_type(fields) -%}
    struct<{{ fields }}>
{%- endmacro %}


{#- A timestamp that no time zone changes. -#}
{% macro utc_type() -%}
    {{ return(adapter.dispatch('utc_type', 'onefold')()) }}
{%- endmacro %}

{% macro default__utc_type() -%}
    timestamp
{%- endmacro %}

{% macro spark__utc_type() -%}
    timestamp_ntz
{%- endmacro %}


{#- A scalar as text that is the same in every time zone, and for 42 and 42.0. -#}
{% macro as_text(expression, family) -%}
    {%- if family == 'fraction' -%}
        regexp_replace({{ adapter.dispatch('fraction_text', 'onefold')(expression) }}, '[.]0+$', '')
    {%- elif family == 'instant' -%}
        cast({{ onefold.as_utc(expression, family) }} as string)
    {%- else -%}
        cast({{ expression }} as string)
    {%- endif -%}
{%- endmacro %}

{% macro default__fraction_text(expression) -%}
    cast({{ expression }} as string)
{%- endmacro %}

{#- Spark gives an exponent from ten million up, which would change a key or a phone number. -#}
{% macro spark__fraction_text(expression) -%}
    {%- set text = 'cast(' ~ expression ~ ' as string)' -%}
    case
        when contains({{ text }}, 'E') and abs({{ expression }}) >= 1e-4 and abs({{ expression }}) < 1e16
            then regexp_replace(cast(cast({{ text }} as decimal(38, 21)) as string), '[.]?0+$', '')
        else {{ text }}
    end
{%- endmacro %}


{% macro as_utc(expression, family) -%}
    {%- if family == 'instant' -%}
        {{ adapter.dispatch('instant_in_utc', 'onefold')(expression) }}
    {%- else -%}
        cast({{ expression }} as {{ onefold.utc_type() }})
    {%- endif -%}
{%- endmacro %}

{% macro default__instant_in_utc(expression) -%}
    make_timestamp(epoch_us({{ expression }}))
{%- endmacro %}

{% macro spark__instant_in_utc(expression) -%}
    timestampadd(microsecond, unix_micros({{ expression }}), timestamp_ntz '1970-01-01')
{%- endmacro %}


{#- The columns of a relation or subquery, as a mapping from name to type name. -#}
{% macro describe(rows) %}
    {% set columns = {} %}
    {% for row in run_query('describe select * from ' ~ rows) %}
        {% do columns.update({row[0]: row[1]}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
