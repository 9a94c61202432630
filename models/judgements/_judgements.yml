version: 2

models:
  - name: onefold__judgements
    description: A row for each of your judgements, with whether it took effect.
    config:
      materialized: onefold_table
      tags: onefold_judgements
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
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
      - name: verdict
        data_type: string
        description: >
          `same`, `different` or `related`.
      - name: relation
        data_type: string
        description: >
          For `related`, what the left is to the right, such as `subsidiary_of`.
      - name: reason
        data_type: string
        description: Why, in the words of the author.
      - name: author
        data_type: string
        description: Who judged.
      - name: left_id
        data_type: string
        description: The `record_id` of one record.
      - name: right_id
        data_type: string
        description: The `record_id` of the other.
      - name: is_applied
        data_type: boolean
        description: >
          False if either record does not exist, or is an event with no identifier.
      - name: description
        data_type: string
        description: The judgement in one line, as messages show it.
