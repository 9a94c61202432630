{#- An array of some SQL expressions. -#}
{% macro array_of(elements) -%}
    {{ return(adapter.dispatch('array_of', 'onefold')(elements)) }}
{%- endmacro %}

{% macro default__array_of(elements) -%}
    [{{ elements | join(', ') }}]
{%- endmacro %}

{% macro spark__array_of(elements) -%}
    array({{ elements | join(', ') }})
{%- endmacro %}


{#- An element by its place, from 0. -#}
{% macro array_at(array, place) -%}
    {{ return(adapter.dispatch('array_at', 'onefold')(array, place)) }}
{%- endmacro %}

{% macro default__array_at(array, place) -%}
    {{ array }}[{{ place }} + 1]
{%- endmacro %}

{% macro spark__array_at(array, place) -%}
    get({{ array }}, {{ place }})
{%- endmacro %}


{% macro array_size(array) -%}
    {{ return(adapter.dispatch('array_size', 'onefold')(array)) }}
{%- endmacro %}

{% macro default__array_size(array) -%}
    len({{ array }})
{%- endmacro %}

{% macro spark__array_size(array) -%}
    array_size({{ array }})
{%- endmacro %}


{#- An array of what an expression gives for each "element" of another. -#}
{% macro array_map(array, expression) -%}
    {{ return(adapter.dispatch('array_map', 'onefold')(array, expression)) }}
{%- endmacro %}

{% macro default__array_map(array, expression) -%}
    list_transform({{ array }}, lambda element: {{ expression }})
{%- endmacro %}

{% macro spark__array_map(array, expression) -%}
    transform({{ array }}, element -> {{ expression }})
{%- endmacro %}


{#- Each "element" of an array that meets a condition. -#}
{% macro array_where(array, condition) -%}
    {{ return(adapter.dispatch('array_where', 'onefold')(array, condition)) }}
{%- endmacro %}

{% macro default__array_where(array, condition) -%}
    list_filter({{ array }}, lambda element: {{ condition }})
{%- endmacro %}

{% macro spark__array_where(array, condition) -%}
    filter({{ array }}, element -> {{ condition }})
{%- endmacro %}


{#- An array's "min", "max", "sum" or "avg". -#}
{% macro array_fold(array, function) -%}
    {{ return(adapter.dispatch('array_fold', 'onefold')(array, function)) }}
{%- endmacro %}

{% macro default__array_fold(array, function) -%}
    list_{{ function }}({{ array }})
{%- endmacro %}

{% macro spark__array_fold(array, function) -%}
    {%- if function in ('min', 'max') -%}
        array_{{ function }}({{ array }})
    {%- else -%}
        (aggregate({{ array }}, 0d, (total, addend) -> total + addend){{ ' / nullif(array_size(' ~ array ~ '), 0)' if function == 'avg' }})
    {%- endif -%}
{%- endmacro %}


{% macro array_text(array, separator) -%}
    {{ return(adapter.dispatch('array_text', 'onefold')(array, separator)) }}
{%- endmacro %}

{% macro default__array_text(array, separator) -%}
    array_to_string({{ array }}, {{ onefold.literal(separator) }})
{%- endmacro %}

{% macro spark__array_text(array, separator) -%}
    array_join({{ array }}, {{ onefold.literal(separator) }})
{%- endmacro %}


{#- In a select list, a row for each element. -#}
{% macro each_element(array) -%}
    {{ return(adapter.dispatch('each_element', 'onefold')(array)) }}
{%- endmacro %}

{% macro default__each_element(array) -%}
    unnest({{ array }})
{%- endmacro %}

{% macro spark__each_element(array) -%}
    explode({{ array }})
{%- endmacro %}


{#- The same as two columns, of which the first counts from 0. -#}
{% macro numbered_elements(array, number, element) -%}
    {{ return(adapter.dispatch('numbered_elements', 'onefold')(array, number, element)) }}
{%- endmacro %}

{% macro default__numbered_elements(array, number, element) -%}
    generate_subscripts({{ array }}, 1) - 1 as {{ number }}, unnest({{ array }}) as {{ element }}
{%- endmacro %}

{% macro spark__numbered_elements(array, number, element) -%}
    posexplode({{ array }}) as ({{ number }}, {{ element }})
{%- endmacro %}


{#- An aggregate: an array of the values in the rows that meet a condition, or null if none does. -#}
{% macro array_of_rows(value, condition) -%}
    {{ return(adapter.dispatch('array_of_rows', 'onefold')(value, condition)) }}
{%- endmacro %}

{% macro default__array_of_rows(value, condition) -%}
    array_agg({{ value }}) filter (where {{ condition }})
{%- endmacro %}

{% macro spark__array_of_rows(value, condition) -%}
    nullif(array_agg({{ value }}) filter (where {{ condition }}), array())
{%- endmacro %}
