{#- The stored suggestions, less those that quote a row which was deleted or edited. -#}
{% macro kept_suggestions(observations) %}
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
    where suggestion_id not in (
        select quoted.suggestion_id
        from (select suggestion_id, {{ onefold.each_element("split(observation_ids, ' ')") }} as observation_id from {{ stored }}) as quoted
        where quoted.observation_id not in (select observation_id from {{ observations }})
    )
    {%- endif %}
{% endmacro %}
