version: 2

models:
  - name: stg_onefold__source_shapes
    description: >
      One row with a null struct for each source, in the shape of that source's rows.
      Later models read column names and types here, since an ephemeral source cannot
      be asked for them.
    config:
      materialized: onefold_table
      schema: onefold
      docs: {show: false}

  - name: stg_onefold__records
    description: >
      Every source as one table, with keys as text and one type for each attribute.
    config:
      materialized: onefold_view
      schema: onefold
      docs: {show: false}

  - name: onefold__observations
    description: >
      A row for each source record, with a column for each attribute. Values are as
      the source had them. An attribute is text where its sources' types differ, and
      an array if it is one in any source.
    config:
      materialized: onefold_table
      unique_key: record_id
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
      - name: observation_id
        data_type: string
        description: >
          A hash of the record and its values. An edited record is a new observation.
      - name: fingerprint
        data_type: string
        description: A hash of the values, shared by records that have equal ones.
      - name: record_updated_at
        data_type: timestamp
        description: The source's `updated_at` in UTC, if it has one.
      - name: record_sequence
        description: >
          The source's `sequence`, if it has one. Records are read in the order of
          this, then source name, then key.
      - name: reported_by
        data_type: string[]
        description: >
          For `layout: identifiers`, the event's values of `source`.
