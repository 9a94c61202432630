{#- The pairs whose two records are in different entities, with those entities.
    "first_entity_id" and "second_entity_id" name them in order, whichever is on the left. -#}
{% macro between_entities(pairs, crosswalk) %}
    select
        pairs.*,
        lefts.entity_id as left_entity_id,
        rights.entity_id as right_entity_id,
        least(lefts.entity_id, rights.entity_id) as first_entity_id,
        greatest(lefts.entity_id, rights.entity_id) as second_entity_id
    from {{ pairs }} as pairs
    inner join {{ crosswalk }} as lefts on pairs.left_id = lefts.record_id
    inner join {{ crosswalk }} as rights on pairs.right_id = rights.record_id
    where lefts.entity_id != rights.entity_id
{% endmacro %}
