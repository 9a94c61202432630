{#- A row for each value that a candidate gives to one of these fields.

    Spellings of one cleaned value are one "choice", and so are arrays of the same
    cleaned values. A record's vote weighs more than those of all events together. -#}
{% macro golden_votes(fields, condition) %}
    {%- for field in fields %}
    {{ 'union all' if not loop.first }}
    select
        entity_id,
        member_number,
        {{ field.number }} as field_number,
        {{ onefold.quick_hash('array_sort(array_distinct(' ~ field.cleaned ~ '))' if field.type.is_array else field.cleaned) }} as choice,
        {{ onefold.quick_hash(field.value) }} as spelling,
        case when is_event then 1 else cluster_size end as weight
    from candidates
    where {{ field.cleaned }} is not null and not is_repeat and {{ condition }}
    {%- endfor %}
{% endmacro %}


{#- For each entity, the first member with the most frequent spelling of the most frequent value. -#}
{% macro most_frequent_members(fields, condition) %}
    with spellings as (
        select entity_id, field_number, choice, sum(weight) as weight, min(member_number) as member_number
        from ({{ onefold.golden_votes(fields, condition) }}) as votes
        group by entity_id, field_number, choice, spelling
    ),

    choices as (
        select
            entity_id,
            field_number,
            sum(weight) as weight,
            min(member_number) as first_number,
            min_by(member_number, (-weight, member_number)) as member_number
        from spellings
        group by entity_id, field_number, choice
    )

    select
        {%- for field in fields %}
        min_by(member_number, case when field_number = {{ field.number }} then (-weight, first_number) end) as winner_{{ field.number }},
        {%- endfor %}
        entity_id
    from choices
    group by entity_id
{% endmacro %}


{#- For each member, how many of its values are among the most frequent of their field. -#}
{% macro modal_counts(fields) %}
    with votes as (
        {{ onefold.golden_votes(fields, 'cluster_size > 1') }}
    ),

    modes as (
        select entity_id, field_number, choice
        from votes
        group by entity_id, field_number, choice
        qualify sum(weight) = max(sum(weight)) over (partition by entity_id, field_number)
    )

    select entity_id, votes.member_number, count(*) as modal_count
    from votes
    inner join modes using (entity_id, field_number, choice)
    group by entity_id, votes.member_number
{% endmacro %}
