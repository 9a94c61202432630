{#- A row for each "related" judgement between two entities, with the decision that cites it.
    "members" has each record's entity_id. -#}
{% macro judged_relationships(judgements, members) %}
    select distinct
        entity_type,
        left_entity_id as entity_id,
        right_entity_id as related_entity_id,
        {{ onefold.json_of({'relation': 'relation', 'record_id': 'left_id', 'other_record_id': 'right_id'}) }} as decision
    from ({{ onefold.between_entities(judgements, members) }})
    where verdict = 'related'
{% endmacro %}


{#- The relationships that only the ledger has, with their seq, and those that it lacks, with none. -#}
{% macro relationship_changes(ledger, judgements, members) %}
    select entity_type, entity_id, related_entity_id, decision, recorded.seq
    from ({{ onefold.open_relationships(ledger) }}) as recorded
    full join ({{ onefold.judged_relationships(judgements, members) }}) as judged
        using (entity_type, entity_id, related_entity_id, decision)
    where recorded.decision is null or judged.decision is null
{% endmacro %}
