{#- The rows of "identifiers" that are not in "excluded". -#}
{% macro identifiers_except(identifiers, excluded) %}
    select identifiers.*
    from {{ identifiers }} as identifiers
    anti join {{ excluded }} as excluded
        using (entity_type, identifier_type, identifier_value)
{% endmacro %}


{#- A subquery for the identifiers that the autofilters left. -#}
{% macro kept_identifiers() -%}
    ({{ onefold.identifiers_except(ref('stg_onefold__identifiers'), ref('int_onefold__filtered_identifiers')) }})
{%- endmacro %}


{#- A row for each record and each group of its identifiers, with the group's size.

    A group is the identifiers of one type that are on just the same records. Whatever has one of
    them as a neighbour has them all, so a record's thousand emails need not be paired one by one. -#}
{% macro identifier_groups(identifiers) %}
    select record_id, identifier_type, group_hash, count(distinct identifier_value) as group_size
    from (
        select
            record_id,
            identifier_type,
            identifier_value,
            {{ onefold.sum_of_hashes(onefold.quick_hash('record_id')) }}
                over (partition by entity_type, identifier_type, identifier_value) as group_hash
        from {{ identifiers }}
    )
    group by record_id, identifier_type, group_hash
{% endmacro %}


{#- For each identifier, its "neighbour_count" of each "neighbour_type" among some identifier_groups().
    "columns" are further ones of the identifiers to count by. -#}
{% macro neighbour_counts(identifiers, groups, columns=[]) %}
    {%- set keys = ['entity_type', 'identifier_type', 'identifier_value'] + columns %}
    select
        {{ keys | join(', ') }},
        neighbour_type,
        cast(sum(group_size) as bigint) - cast(neighbour_type = identifier_type as bigint) as neighbour_count
    from (
        select distinct own.{{ keys | join(', own.') }}, others.identifier_type as neighbour_type, others.group_hash, others.group_size
        from {{ identifiers }} as own
        inner join {{ groups }} as others on own.record_id = others.record_id
        where not own.is_key
    )
    group by {{ keys | join(', ') }}, neighbour_type
{% endmacro %}
