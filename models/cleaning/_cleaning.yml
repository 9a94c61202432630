version: 2

models:
  - name: int_onefold__cleaned_records
    description: >
      A row for each record. `cleaned__<attribute>` lists its usable values,
      `written__<attribute>` lists the same values as the source had them, and
      `rejections` lists the others.
    config:
      materialized: onefold_table
      unique_key: record_id
      schema: onefold
      docs: {show: false}

  - name: int_onefold__allowed_identifiers
    description: The values of the `allow` settings, cleaned.
    config:
      materialized: onefold_table
      schema: onefold
      docs: {show: false}

  - name: onefold__rejected_values
    description: >
      A row for each value that was dropped or could not be read, by source and
      attribute. Matchers treat these values as missing.
    config:
      materialized: onefold_table
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: source_name
        data_type: string
        description: "{{ doc('onefold_source_name') }}"
      - name: attribute
        data_type: string
        description: "{{ doc('onefold_attribute') }}"
      - name: value
        data_type: string
        description: The value as the source had it.
      - name: reason
        data_type: string
        description: Why the value was rejected.
      - name: record_count
        data_type: bigint
        description: How many times the source has the value.
      - name: example_record_key
        data_type: string
        description: The key of one record that has it.
      - name: remedy
        data_type: string
        description: How to get the value read, unless it was dropped on purpose.
