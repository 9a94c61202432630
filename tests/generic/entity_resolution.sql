{#- Fails with example rows where rows that match have several values of the distinction field.
    docs/gates.md lists the arguments. On a column, that column is the distinction field. -#}
{% test entity_resolution(model, column_name=none) %}

{%- set check = onefold.standalone_check(dict({'distinction_field': column_name}, **kwargs)) -%}

{{ onefold.standalone_failures(model, check) }}

{% endtest %}
