{#- An array of what an expression gives for each "element" of another. -#}
{% macro array_map(array, expression) -%}
    {{ return(adapter.dispatch('array_map', 'onefold')(array, expression)) }}
{%- endmacro %}

{% macro default__array_map(array, expression) -%}
    list_transform({{ array }}, lambda element: {{ expression }})
{%- endmacro %}


{#- Each "element" of an array that meets a condition. -#}
{% macro array_where(array, condition) -%}
    {{ return(adapter.dispatch('array_where', 'onefold')(array, condition)) }}
{%- endmacro %}

{% macro default__array_where(array, condition) -%}
    list_filter({{ array }}, lambda element: {{ condition }})
{%- endmacro %}


{#- An array's "min", "max", "sum" or "avg". -#}
{% macro array_fold(array, function) -%}
    {{ return(adapter.dispatch('array_fold', 'onefold')(array, function)) }}
{%- endmacro %}

{% macro default__array_fold(array, function) -%}
    list_{{ function }}({{ array }})
{%- endmacro %}


{% macro array_first(array) -%}
    {{ return(adapter.dispatch('array_first', 'onefold')(array)) }}
{%- endmacro %}

{% macro default__array_first(array) -%}
    {{ array }}[1]
{%- endmacro %}


{% macro array_of(element) -%}
    {{ return(adapter.dispatch('array_of', 'onefold')(element)) }}
{%- endmacro %}

{% macro default__array_of(element) -%}
    [{{ element }}]
{%- endmacro %}


{% macro array_size(array) -%}
    {{ return(adapter.dispatch('array_size', 'onefold')(array)) }}
{%- endmacro %}

{% macro default__array_size(array) -%}
    len({{ array }})
{%- endmacro %}
