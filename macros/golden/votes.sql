{#- A row for each candidate that has a vote on a field.

    Spellings of one cleaned value are one "choice", and so are arrays of the same
    cleaned values. A record's vote weighs more than those of all events together. -#}
{% macro _votes(field, least_size) %}
    select
        entity_id,
        member_number,
        {{ onefold.quick_hash('array_sort(array_distinct(' ~ field.cleaned ~ '))' if field.type.is_array else field.cleaned) }} as choice,
        {{ onefold.quick_hash(field.value) }} as spelling,
        case when is_event then 1 else cluster_size end as weight
    from candidates
    where {{ field.cleaned }} is not null and not is_repeat and cluster_size >= {{ least_size }}
{% endmacro %}


{#- For each entity of at least this size, the member that wins the vote on each field. -#}
{% macro vote_winners(fields, least_size) %}
    select
        {%- for field in fields %}
        min(case when field_number = {{ field.number }} then winner end) as winner_{{ field.number }},
        {%- endfor %}
        entity_id
    from (
        {%- for field in fields %}
        {{ 'union all' if not loop.first }}
        {{ onefold._vote_winner(field, least_size) }}
        {%- endfor %}
    ) as by_field
    group by entity_id
{% endmacro %}


{#- The first member with the most frequent spelling of the most frequent choice. -#}
{% macro _vote_winner(field, least_size) %}
    select entity_id, {{ field.number }} as field_number, min_by(best_member, (-weight, first_member)) as winner
    from (
        select
            entity_id,
            sum(weight) as weight,
            min(member_number) as first_member,
            min_by(member_number, (-weight, member_number)) as best_member
        from (
            select entity_id, choice, sum(weight) as weight, min(member_number) as member_number
            from ({{ onefold._votes(field, least_size) }}) as votes
            group by entity_id, choice, spelling
        ) as spellings
        group by entity_id, choice
    ) as choices
    group by entity_id
{% endmacro %}


{#- The column that says how many of a member's values are among the most frequent of their field. -#}
{% macro modal_count(fields) %}
    {{ return('modal_count_' ~ fields[0].number) }}
{% endmacro %}


{% macro join_modal_counts(fields) %}
    left join ({{ onefold._modal_counts(fields) }}) as counts_{{ fields[0].number }} using (entity_id, member_number)
{% endmacro %}


{% macro _modal_counts(fields) %}
    select entity_id, member_number, count(*) as {{ onefold.modal_count(fields) }}
    from (
        {%- for field in fields %}
        {{ 'union all' if not loop.first }}
        select entity_id, member_number, support = max(support) over (partition by entity_id) as is_modal
        from (
            select entity_id, member_number, sum(weight) over (partition by entity_id, choice) as support
            from ({{ onefold._votes(field, 2) }}) as votes
        ) as supported
        {%- endfor %}
    ) as supported_values
    where is_modal
    group by entity_id, member_number
{% endmacro %}
