{#- A model's last table, if it has one that can be read while the new one is built.
    Other warehouses drop the old table first. -#}
{% macro rereadable(relation) %}
    {{ return(adapter.dispatch('rereadable', 'onefold')(relation)) }}
{% endmacro %}

{% macro default__rereadable(relation) %}
    {{ return(none) }}
{% endmacro %}

{% macro duckdb__rereadable(relation) %}
    {{ return(load_relation(relation)) }}
{% endmacro %}
