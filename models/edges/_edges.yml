version: 2

models:
  - name: stg_onefold__identifiers
    description: >
      A row for each identifier on each record, and one for the record's key unless it
      is an event. `most_neighbours` counts the record's other rows.
    config:
      materialized: onefold_view
      schema: onefold
      docs: {show: false}

  - name: int_onefold__filtered_identifiers
    description: The identifiers that an autofilter removes.
    config:
      materialized: onefold_table
      schema: onefold
      docs: {show: false}

  - name: edge_distributions
    description: >
      A row for each identifier that has an edge, counted before any autofilter.
      Record keys count as neighbours but have no rows of their own.
    config:
      materialized: onefold_view
      contract: {enforced: true}
    columns:
      - name: entity_type_a
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: identifier_type_a
        data_type: string
        description: "{{ doc('onefold_identifier_type') }}"
      - name: identifier_value_a
        data_type: string
        description: "{{ doc('onefold_identifier_value') }}"
      - name: unique_connections
        data_type: bigint
        description: >
          The number of distinct identifiers that share a record with this one.
      - name: connected_types
        data_type: string
        description: The neighbours' types, sorted and joined by commas.
      - name: source_distribution
        data_type: string
        description: >
          The neighbours seen in each source, most first, as in "stripe (20), notion
          (5)".
      - name: severity
        data_type: string
        description: >
          `CRITICAL`, `ERROR` or `WARNING`, the highest threshold that the connections
          are strictly above, or else `OK`.
      - name: is_allowed
        data_type: boolean
        description: >
          Whether `allow` exempts the identifier from the filters and the test.
      - name: is_filtered
        data_type: boolean
        description: Whether an autofilter removes the identifier.

  - name: onefold__identifier_edges
    description: >
      A row for each identifier, neighbour and source, after the autofilters. An edge
      between two identifiers appears from both ends. A record key appears only as a
      neighbour.
    config:
      materialized: onefold_view
      contract: {enforced: true}
    columns:
      - name: entity_type_a
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: identifier_type_a
        data_type: string
        description: "{{ doc('onefold_identifier_type') }}"
      - name: identifier_value_a
        data_type: string
        description: "{{ doc('onefold_identifier_value') }}"
      - name: identifier_type_b
        data_type: string
        description: The neighbour's attribute, or `<source>_key` for a record key.
      - name: identifier_value_b
        data_type: string
        description: The neighbour's cleaned value, or the record key.
      - name: source_name
        data_type: string
        description: The source in which the edge was seen.
