{#- A subquery for the identifiers that the autofilters left. -#}
{% macro kept_identifiers() -%}
    ({{ onefold.identifiers_except(ref('stg_onefold__identifiers'), ref('int_onefold__filtered_identifiers')) }})
{%- endmacro %}
