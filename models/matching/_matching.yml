version: 2

models:
  - name: int_onefold__scores
    description: >
      The matchers' pairs. Rows that share a `star` number stand for every pair among
      their records.
    config:
      materialized: table
      schema: onefold

  - name: onefold__scores
    description: >
      A row for each pair of records that a matcher kept. Records that share an
      identifier, or all compared values, appear as a star around one of them and not
      as every pair.
    config:
      materialized: view
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: matcher
        data_type: string
        description: "{{ doc('onefold_matcher') }}"
      - name: left_id
        data_type: string
        description: The `record_id` of one record.
      - name: right_id
        data_type: string
        description: The `record_id` of the other.
      - name: score
        data_type: double
        description: How well the two match, from 0 to 1.
        data_tests:
          - onefold.between:
              name: between_onefold__scores_score
              arguments: {least: 0, most: 1}
      - name: weight_bits
        data_type: double
        description: >
          For the learned matcher, the log2 odds of a match. It still orders pairs
          whose scores round to 1.
      - name: decision
        data_type: string
        description: >
          For the learned matcher, `MATCH`, `POSSIBLE_MATCH`, `NO_MATCH`, or
          `REQUIRES_REVIEW` where there is strong evidence both ways.
      - name: levels
        data_type: string
        description: >
          For the learned matcher, each attribute's comparison, as in
          "name=nickname, born=exact". `onefold__evidence` has their bits.
