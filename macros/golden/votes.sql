{#- A row for each vote of a candidate on a field.

    Spellings of one cleaned value are one "choice", and so are arrays of the same
    cleaned values. A record's vote weighs more than those of all events together. -#}
{% macro _votes(fields, least_size) %}
    {%- set votes = [] %}
    {%- for field in fields %}
        {%- set choice = 'array_sort(array_distinct(' ~ field.cleaned ~ '))' if field.type.is_array else field.cleaned %}
        {%- do votes.append(onefold.struct_of({
            'field_number': field.number,
            'choice': 'case when ' ~ field.cleaned ~ ' is not null then ' ~ onefold.quick_hash(choice) ~ ' end',
            'spelling': onefold.quick_hash(field.value),
        })) %}
    {%- endfor %}
    select entity_id, member_number, weight, vote.*
    from (
        select
            entity_id,
            member_number,
            case when is_event then 1 else cluster_size end as weight,
            {{ onefold.each_element(onefold.array_of(votes)) }} as vote
        from candidates
        where not is_repeat and cluster_size >= {{ least_size }}
    )
    where vote.choice is not null
{% endmacro %}


{#- For each entity of at least this size, the member that wins the vote on each field.
    That is the first with the most frequent spelling of the most frequent choice. -#}
{% macro vote_winners(fields, least_size) %}
    select
        {%- for field in fields %}
        min_by(best_member, case when field_number = {{ field.number }} then (-weight, first_member) end) as winner_{{ field.number }},
        {%- endfor %}
        entity_id
    from (
        select
            entity_id,
            field_number,
            sum(weight) as weight,
            min(member_number) as first_member,
            min_by(member_number, (-weight, member_number)) as best_member
        from (
            select entity_id, field_number, choice, sum(weight) as weight, min(member_number) as member_number
            from ({{ onefold._votes(fields, least_size) }}) as votes
            group by entity_id, field_number, choice, spelling
        ) as spellings
        group by entity_id, field_number, choice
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
        select *, max(support) over (partition by entity_id, field_number) as most_support
        from (
            select *, sum(weight) over (partition by entity_id, field_number, choice) as support
            from ({{ onefold._votes(fields, 2) }}) as votes
        ) as supported
    ) as compared
    where support = most_support
    group by entity_id, member_number
{% endmacro %}
