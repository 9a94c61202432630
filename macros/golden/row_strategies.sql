{#- Each entity's surviving candidate. An event survives only where there is no record. -#}
{% macro surviving_rows(strategy, fields) %}
    {%- set terms = [] %}
    {%- for field in fields %}
        {%- set amount = onefold.golden_length(field) if strategy == 'most_data' else 1 %}
        {%- do terms.append('case when ' ~ field.value ~ ' is null then 0 else ' ~ amount ~ ' end') %}
    {%- endfor %}
    {%- set merit = {'modal_exact': 'modal_count', 'most_recent': 'record_updated_at'}.get(strategy, terms | join(' + ')) %}

    select
        {%- for field in fields %}
        {{ field.value }},
        member_number as origin_{{ field.number }},
        {%- endfor %}
        entity_id,
        member_number as survivor_number
    from candidates
    {%- if strategy == 'modal_exact' %}
    left join ({{ onefold.modal_counts(fields) }}) as counts using (entity_id, member_number)
    {%- endif %}
    qualify row_number() over (partition by entity_id order by is_event, {{ merit }} desc nulls last, member_number) = 1
{% endmacro %}
