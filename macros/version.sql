{#- The package works only with the library of the same version. -#}
{% macro version() %}
    {{ return('0.2.0') }}
{% endmacro %}
