version: 2

models:
  - name: onefold__crosswalk
    description: >
      A row for each source record, with its entity. It is replaced only after both
      gates have passed.
    config:
      materialized: table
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
      - name: record_id
        data_type: string
        description: "{{ doc('onefold_record_id') }}"
        data_tests: [unique]
      - name: entity_id
        data_type: string
        description: The record's entity. Null for an event that has no identifier.
