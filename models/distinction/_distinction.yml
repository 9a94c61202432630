version: 2

models:
  - name: onefold__distinction_records
    description: >
      For each final cluster that has several values of its `distinction_field`, one
      example record for each value, followed by its attributes.
    config:
      materialized: onefold_table
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: cluster_id
        data_type: string
        description: "{{ doc('onefold_cluster_id') }}"
      - name: distinction_field
        data_type: string
        description: "{{ doc('onefold_distinction_field') }}"
      - name: distinction_value
        data_type: string
        description: The cleaned value that this record is an example of.
      - name: source_name
        data_type: string
        description: "{{ doc('onefold_source_name') }}"
      - name: record_key
        data_type: string
        description: "{{ doc('onefold_record_key') }}"
      - name: record_id
        data_type: string
        description: "{{ doc('onefold_record_id') }}"

  - name: onefold__distinction_anomalies
    description: >
      A row for each entity type that has a cluster with several values of its
      `distinction_field`.
    config:
      materialized: onefold_table
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: distinction_field
        data_type: string
        description: "{{ doc('onefold_distinction_field') }}"
      - name: record_count
        data_type: bigint
        description: >
          The distinct combinations of the compared attributes and the distinction
          field, leaving out records that lack an exact field.
      - name: entity_count
        data_type: bigint
        description: The clusters that those combinations are in.
      - name: anomaly_count
        data_type: bigint
        description: The clusters that have several values.
      - name: message
        data_type: string
        description: The counts and the matchers in one sentence.
