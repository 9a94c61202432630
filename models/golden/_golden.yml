version: 2

models:
  - name: int_onefold__numbered_members
    description: >
      The crosswalk, with each record's number in its entity by sequence, and its
      strongest link. `indirect_driver_id` is the entity's first record, where that is
      neither the record nor its link. `unscored_driver_id` repeats it where the link's
      matcher kept no pair of the two. `digest` changes whenever the record or its link does.
    config:
      materialized: onefold_table
      unique_key: record_id
      schema: onefold
      docs: {show: false}
      tags: onefold_golden

  - name: int_onefold__driver_scores
    description: >
      The score of each record against its `unscored_driver_id`.
    config:
      materialized: onefold_table
      schema: onefold
      docs: {show: false}
      tags: onefold_golden

  - name: int_onefold__survivors
    description: >
      A row for each live entity, with its golden values and the numbers of the members
      that gave them. `_onefold_digest` changes whenever a member or its cleaned values do.
    config:
      materialized: onefold_table
      unique_key: entity_id
      schema: onefold
      docs: {show: false}
      tags: onefold_golden

  - name: onefold__overrides
    description: >
      A row for each row of the `overrides` setting's relation, with what became of it.
    config:
      materialized: onefold_table
      tags: onefold_golden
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
      - name: attribute
        data_type: string
        description: "{{ doc('onefold_attribute') }}"
      - name: value
        data_type: string
        description: The value as it was written. Null leaves the golden value empty.
      - name: reason
        data_type: string
        description: Why the value was set.
      - name: author
        data_type: string
        description: Who set it.
      - name: record_id
        data_type: string
        description: "{{ doc('onefold_record_id') }}"
      - name: entity_id
        data_type: string
        description: The entity that holds the record.
      - name: golden_value
        data_type: string
        description: The value as `onefold__golden_values` shows it.
      - name: status
        data_type: string
        description: >
          `applied`, or why it was not: `unknown_record`, `unknown_attribute`,
          `unreadable_value`, `outranked` by the entity's override with another value,
          or `repeated` by one with the same.

  - name: onefold__golden_records
    description: >
      A row for each live entity, with a column for each attribute. The `survivorship`
      setting chooses the values, which are as a source had them. A rejected value is
      never chosen. An override takes the chosen value's place.
    config:
      materialized: onefold_view
      tags: onefold_golden
    columns:
      - name: entity_type
        description: "{{ doc('onefold_entity_type') }}"
      - name: entity_id
        description: The entity's lasting id.
      - name: is_anonymous
        description: >
          True if the entity has only events, and none of them says who it was by a name,
          an email, a phone, a domain, a tax number, or an identifier that is `unique` or
          has `limit: 1`.

  - name: onefold__golden_values
    description: >
      A row for each value in `onefold__golden_records`, with the record that it came
      from. An average comes from no record. An override has a row even if its value
      is null.
    config:
      materialized: onefold_view
      tags: onefold_golden
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: entity_id
        data_type: string
        description: The entity's lasting id.
      - name: attribute
        data_type: string
        description: "{{ doc('onefold_attribute') }}"
      - name: value
        data_type: string
        description: The value as text, with times in UTC and arrays as JSON.
      - name: source_name
        data_type: string
        description: "{{ doc('onefold_source_name') }}"
      - name: record_key
        data_type: string
        description: "{{ doc('onefold_record_key') }}"
      - name: record_id
        data_type: string
        description: "{{ doc('onefold_record_id') }}"
      - name: is_overridden
        data_type: boolean
        description: Whether an override set the value. The record is then the one that it names.
      - name: override_author
        data_type: string
        description: The `author` of that override.
      - name: override_reason
        data_type: string
        description: The `reason` of that override.

  - name: onefold__members
    description: >
      A row for each source record, with its entity and what holds it there. An event
      with no identifier has only the first four columns and `is_survivor`.
    config:
      materialized: onefold_view
      tags: onefold_golden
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
      - name: entity_id
        data_type: string
        description: The record's entity.
      - name: cluster_size
        data_type: bigint
        description: The entity's records, events included.
      - name: driver_source
        data_type: string
        description: The source of the entity's first record by sequence.
      - name: driver_key
        data_type: string
        description: The key of that record, the driver.
      - name: driver_score
        data_type: double
        description: >
          The record's score against the driver by `link_matcher`, even below the
          threshold. It is 1 for the driver itself, and null where there is no link or
          the matcher has no score for the two.
      - name: link_source
        data_type: string
        description: >
          The source of the record's strongest match in the entity. Null if it is alone,
          or only a judgement holds it there.
      - name: link_key
        data_type: string
        description: The key of that record, the link.
      - name: link_score
        data_type: double
        description: The record's score against its link.
      - name: link_matcher
        data_type: string
        description: The matcher that gave that score.
      - name: is_survivor
        data_type: boolean
        description: >
          True for one record of each entity: the one that a row strategy took, or else
          the one that gave the most golden values.
