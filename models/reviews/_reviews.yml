version: 2

models:
  - name: onefold__reviews
    description: >
      A row for each pair of entities that may be one, and each entity that may be two,
      shown by a pair of records. A judgement on that pair closes it.
    config:
      materialized: onefold_table
      meta: {keep_if_unchanged: true, in_steps: true}
      contract: {enforced: true}
    columns:
      - name: review_rank
        data_type: bigint
        description: The place in the queue, from 1, by the mistakes that an answer should mend.
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: review_id
        data_type: string
        description: An id that lasts as long as the two entities, or a false merge's two records.
      - name: impact
        data_type: bigint
        description: The pairs of records that a merge would join, or that the entity has.
      - name: left_entity_id
        data_type: string
        description: One entity.
      - name: right_entity_id
        data_type: string
        description: The other, or the same one in a possible false merge.
      - name: left_source
        data_type: string
        description: One record's source.
      - name: left_key
        data_type: string
        description: That record's key.
      - name: right_source
        data_type: string
        description: The other record's source.
      - name: right_key
        data_type: string
        description: That record's key.
      - name: score
        data_type: double
        description: The two records' score.
      - name: reason
        data_type: string
        description: Why the pair is open, in plain words.
      - name: kind
        data_type: string
        description: "`possible_miss` or `possible_false_merge`."

  - name: onefold__relationships
    description: A row for each pair of entities that are related, or look it.
    config:
      materialized: onefold_table
      meta: {keep_if_unchanged: true}
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: entity_id
        data_type: string
        description: One entity.
      - name: related_entity_id
        data_type: string
        description: The other.
      - name: relation
        data_type: string
        description: >
          What the first is to the second: a judgement's `relation`, or else
          `related_to`.
      - name: status
        data_type: string
        description: >
          `confirmed` by a judgement, or `possible` by the learned matcher.
      - name: reason
        data_type: string
        description: The judgement's reason, or the levels of a pair of records.
