{#- A mapping that lasts for this dbt command, for what many nodes would each work out again.
    "graph" is the one object that dbt hands to all of them. While parsing it must stay empty, so a var serves. -#}
{% macro command_memory(topic) %}
    {{ return((graph if execute else var('onefold_parse_memory', {})).setdefault('onefold ' ~ topic ~ ' ' ~ invocation_id, {})) }}
{% endmacro %}
