version: 2

models:
  - name: int_onefold__clusters
    description: >
      The resolvers' clusters. In the final resolver's, the `link_` columns have each record's
      strongest match.
    config:
      materialized: onefold_table
      unique_key: record_id
      schema: onefold
      docs: {show: false}

  - name: onefold__clusters
    description: >
      A row for each record and resolver, with the record's cluster. Events that have
      no identifier are left out.
    config:
      materialized: onefold_view
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: resolver
        data_type: string
        description: "{{ doc('onefold_resolver') }}"
      - name: is_final
        data_type: boolean
        description: Whether this resolver makes the entities.
      - name: record_id
        data_type: string
        description: "{{ doc('onefold_record_id') }}"
      - name: cluster_id
        data_type: string
        description: "{{ doc('onefold_cluster_id') }}"
      - name: is_provisional
        data_type: boolean
        description: Whether the resolver had to leave out a match of this cluster.
