{#- A mapping that lasts for this dbt command, for what many nodes would each work out again.
    "graph" is the one object that dbt hands to all of them. While parsing, nothing is kept. -#}
{% macro command_memory(topic) %}
    {{ return(graph.setdefault('onefold ' ~ topic ~ ' ' ~ invocation_id, {}) if execute else {}) }}
{% endmacro %}
