version: 2

models:
  - name: stg_onefold__lookup_records
    description: Every source with the role `lookup`, as one table.
    config:
      materialized: onefold_view
      schema: onefold
      docs: {show: false}
      post_hook: "{{ onefold.require_valid_lookup_keys(this) }}"

  - name: int_onefold__lookups
    description: The entity that fits each looked-up record best.
    config:
      materialized: onefold_table
      schema: onefold
      docs: {show: false}

  - name: onefold__lookups
    description: >
      A row for each record of a source with `role: lookup`, with the entity that it
      belongs to, if any. These records change no entity.
    config:
      materialized: onefold_view
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: source_name
        data_type: string
        description: "{{ doc('onefold_source_name') }}"
      - name: record_key
        data_type: string
        description: "{{ doc('onefold_record_key') }}"
      - name: entity_id
        data_type: string
        description: The one entity that the record matches. Null where none does.
      - name: score
        data_type: double
        description: >
          The record's best score against a record of the nearest entity, from 0 to 1.
          Null where no record was alike enough to be compared.
      - name: decision
        data_type: string
        description: >
          `MATCH`, `POSSIBLE_MATCH`, `NO_MATCH`, or `REQUIRES_REVIEW` where two entities
          fit equally well or the evidence is strong both ways.
      - name: nearest_entity_id
        data_type: string
        description: The entity that fits best, unless the decision is `NO_MATCH`.
      - name: matcher
        data_type: string
        description: The matcher that gave the score.
