{#- For a table to which the onefold command adds rows: those that a build keeps.
    The caller gets the stored table, and gives the condition that spares a row. -#}
{% macro kept_rows() %}
    {%- set stored = (load_relation(onefold.successor_of(this)) or load_relation(this)) if onefold.is_building() else none %}
    {%- if stored is none %}
        {%- set columns = {} %}
        {%- for column in model.columns.values() %}
            {%- do columns.update({column.name: column.data_type}) %}
        {%- endfor %}
        {{- return(onefold.constant_rows(columns, [])) }}
    {%- endif %}

    select * from {{ stored }}
    {#- A row that is absent from a sample has not been deleted. #}
    {%- if not onefold.is_partial_run() and onefold.is_built_after('onefold__observations', []) %}
    where {{ caller(stored) }}
    {%- endif %}
{% endmacro %}
