{#- A query for some members with the "kept_score" of each against its indirect_driver_id,
    if the matcher of its link kept that pair. -#}
{% macro with_driver_scores(members) %}
    select members.*, kept.score as kept_score
    from {{ members }} as members
    left join (
        select members.record_id, max(scores.score) as score
        from {{ ref('onefold__scores') }} as scores
        inner join (select * from {{ members }} where indirect_driver_id is not null) as members
            on
                least(scores.left_id, scores.right_id) = least(members.record_id, members.indirect_driver_id)
                and greatest(scores.left_id, scores.right_id) = greatest(members.record_id, members.indirect_driver_id)
                and scores.matcher = members.link_matcher
        group by members.record_id
    ) as kept on members.record_id = kept.record_id
{% endmacro %}
