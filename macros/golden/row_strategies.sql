{#- Every row strategy, with SQL for a candidate's merit. -#}
{% macro row_strategies(fields=[]) %}
    {% set filled, data = [], [] %}
    {% for field in fields %}
        {% do filled.append('case when ' ~ field.value ~ ' is null then 0 else 1 end') %}
        {% do data.append('coalesce(' ~ onefold.golden_length(field) ~ ', 0)') %}
    {% endfor %}
    {{ return({
        'most_filled': filled | join(' + '),
        'most_data': data | join(' + '),
        'modal_exact': onefold.modal_count(fields) if fields,
        'most_recent': 'record_updated_at',
    }) }}
{% endmacro %}


{#- Each entity's surviving candidate. An event survives only where there is no record. -#}
{% macro surviving_rows(candidates, entity_type, fields) %}
    {%- set strategy = entity_type.survivorship.row %}
    {%- set merit = onefold.row_strategies(fields)[strategy] %}
    select *
    from (
        select
            {%- for field in fields %}
            {{ field.value }},
            member_number as origin_{{ field.number }},
            {%- endfor %}
            entity_id,
            bool_and(is_anonymous) over (partition by entity_id) as is_anonymous,
            bit_xor(digest) over (partition by entity_id) as digest,
            member_number as survivor_number,
            row_number() over (partition by entity_id order by is_event, {{ merit }} desc nulls last, member_number) as precedence
        from {{ candidates }}
        {%- if strategy == 'modal_exact' %}
        {{ onefold.join_modal_counts(fields) }}
        {%- endif %}
    ) as ranked
    where precedence = 1
{% endmacro %}
