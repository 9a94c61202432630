version: 2

models:
  - name: onefold__audit_pairs
    description: >
      A row for each draw of `onefold audit`, with its answer from the workbench. None
      changes an entity. A build purges those of deleted records.
    config:
      materialized: onefold_table
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: audit_number
        data_type: bigint
        description: The audit's place among those of its entity type, from 1.
      - name: commit_id
        data_type: string
        description: The ledger's last commit when the audit was drawn.
      - name: merged_pair_count
        data_type: double
        description: The pairs of records that were in one entity then.
      - name: pair_number
        data_type: bigint
        description: The pair's place in the audit. A pair that is drawn twice has one.
      - name: left_id
        data_type: string
        description: The `record_id` of one record.
      - name: right_id
        data_type: string
        description: The `record_id` of the other.
      - name: is_merged
        data_type: boolean
        description: Whether the two were in one entity.
      - name: doubt
        data_type: double
        description: The guess at the chance of a mistake, by which the pair was drawn.
      - name: weight
        data_type: double
        description: The inverse of the pair's chance to be picked in one draw.
      - name: verdict
        data_type: string
        description: "`same`, `different` or `unsure`, and null until it is answered."
      - name: author
        data_type: string
        description: Who answered.

  - name: int_onefold__audit_estimates
    description: The estimates from each entity type's latest audit.
    config:
      materialized: onefold_view
      schema: onefold
      docs: {show: false}
