version: 2

models:
  - name: onefold__ledger
    description: >
      The history of every entity id, and the only table that cannot be rebuilt. A
      build that changes identity appends one commit: a row for each event, and then
      a `COMMIT_CLOSED` row. It holds ids, hashes, levels and scores, and no source
      value.
    config:
      materialized: onefold_ledger
      contract: {enforced: true}
    columns:
      - name: seq
        data_type: bigint
        description: The row's place in the ledger, from 1.
      - name: commit_id
        data_type: string
        description: The `invocation_id` of the dbt command that wrote the commit.
      - name: event_type
        data_type: string
        description: >
          `ENTITY_CREATED`, `ENTITY_RESTORED`, `ENTITY_PROMOTED`, `ENTITY_DEMOTED`,
          `ENTITY_MERGED`, `ENTITY_RETIRED`, `ENTITY_REDIRECTED`, `ENTITY_SPLIT`,
          `MEMBERSHIP_ENDED`, `MEMBERSHIP_ACCEPTED`, `RELATIONSHIP_REVOKED`,
          `RELATIONSHIP_CREATED`, `NAMES_CHANGED`, `RECORD_REKEYED`, `JUDGEMENT_KEPT` or
          `COMMIT_CLOSED`.
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: entity_id
        data_type: string
        description: The entity that the event happened to.
      - name: related_entity_id
        data_type: string
        description: >
          Where a retired id leads, where a part or a record went, where an accepted
          record came from, or the other entity of a relationship.
      - name: record_id
        data_type: string
        description: The record whose membership began or ended. An erased one's starts with `erased`.
      - name: observation_id
        data_type: string
        description: >
          The record's observation at the time. For a record that is gone, the one
          that was accepted.
      - name: decision
        data_type: string
        description: >
          Why it happened, as JSON. The `link_` columns copy the score or judgement
          that decided it.
      - name: recorded_at
        data_type: timestamp
        description: When the dbt command started, in UTC.
      - name: link_record_id
        data_type: string
        description: The record at the far end of the cited link.
      - name: link_observation_id
        data_type: string
        description: That record's observation at the time.
      - name: link_matcher
        data_type: string
        description: The matcher that scored the link. Null for a judgement.
      - name: link_score
        data_type: double
        description: The link's score.
      - name: link_least_score
        data_type: double
        description: The least score that the resolver took from that matcher.
      - name: link_weight_bits
        data_type: double
        description: For the learned matcher, the link's log2 odds.
      - name: link_decision
        data_type: string
        description: The learned matcher's decision, or `JUDGED_SAME`.
      - name: link_levels
        data_type: string
        description: For the learned matcher, each attribute's comparison.
      - name: entity_state
        data_type: string
        description: The entity's state from here on, if the event sets it.
      - name: is_event
        data_type: boolean
        description: "Whether the record came from a source with `events: true`."
      - name: supersedes_seq
        data_type: bigint
        description: >
          The row that began the membership, state or relationship that this one ends.
      - name: format_version
        data_type: integer
        description: The ledger's format. A release refuses one that it does not know.
      - name: checksum
        data_type: string
        description: >
          On a closing row, a hash of that row, whose `decision` has the checksum of
          the events, and of the checksum before it.

  - name: onefold__entities
    description: A row for each entity id that was ever given out.
    config:
      materialized: onefold_table
      meta: {keep_if_unchanged: true}
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: entity_id
        data_type: string
        description: The entity's lasting id.
      - name: state
        data_type: string
        description: >
          `active`, `provisional` when the entity is contested or made from too little
          evidence, or `retired`.
      - name: current_entity_id
        data_type: string
        description: >
          The live entity that this id leads to: itself, unless it is retired. Null if
          that entity's records are all gone.
      - name: record_count
        data_type: bigint
        description: The entity's rows in the crosswalk, events included.

  - name: onefold__memberships
    description: >
      A row for each time that a record was in an entity. It held after the commit that
      closed at `n` if `valid_from_seq <= n` and `valid_to_seq` is null or above `n`.
    config:
      materialized: onefold_view
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: record_id
        data_type: string
        description: "{{ doc('onefold_record_id') }}"
      - name: entity_id
        data_type: string
        description: The entity that the record was in.
      - name: valid_from_seq
        data_type: bigint
        description: The `seq` of the event that began the membership.
      - name: valid_to_seq
        data_type: bigint
        description: The `seq` of the event that ended it. Null while it lasts.

  - name: onefold__crosswalk
    description: >
      A row for each source record, with its entity. It is replaced only after both
      gates have passed.
    config:
      materialized: onefold_table
      meta: {keep_if_unchanged: true}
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
        description: The record's entity. Null for an event that has no identifier.
