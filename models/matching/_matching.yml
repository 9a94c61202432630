version: 2

models:
  - name: stg_onefold__external_scores
    description: The pairs that `external` matchers bring, with their record ids.
    config:
      materialized: onefold_table
      schema: onefold
      docs: {show: false}

  - name: int_onefold__matching
    description: >
      All that the matchers give: a row for each pair, one for each learned matcher's
      fit, and some that spare the next build comparing the same pairs again.
    config:
      materialized: onefold_table
      schema: onefold
      docs: {show: false}

  - name: int_onefold__scores
    description: >
      The matchers' pairs. Rows that share a `star` number stand for every pair among
      their records.
    config:
      materialized: onefold_view
      schema: onefold
      docs: {show: false}

  - name: onefold__scores
    description: >
      A row for each pair of records that a matcher kept. Records that share an
      identifier, or all compared values, appear as a star around one of them and not
      as every pair.
    config:
      materialized: onefold_view
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: matcher
        data_type: string
        description: "{{ doc('onefold_matcher') }}"
      - name: left_id
        data_type: string
        description: The `record_id` of one record.
      - name: right_id
        data_type: string
        description: The `record_id` of the other.
      - name: score
        data_type: double
        description: How well the two match, from 0 to 1.
      - name: weight_bits
        data_type: double
        description: >
          For the learned matcher, the log2 odds of a match. It still orders pairs
          whose scores round to 1.
      - name: decision
        data_type: string
        description: >
          For the learned matcher, `MATCH`, `POSSIBLE_MATCH`, `NO_MATCH`, or
          `REQUIRES_REVIEW` where there is strong evidence both ways.
      - name: levels
        data_type: string
        description: >
          For the learned matcher, each attribute's comparison, as in
          "name=nickname, born=exact". `onefold__evidence` has their bits.
      - name: is_possibly_related
        data_type: boolean
        description: >
          For the learned matcher, whether the two look like related entities and not
          like one.

  - name: int_onefold__fit
    description: >
      A row for each learned matcher, with its weights, value frequencies and blocking
      plan. The ledger's commit copies it to `int_onefold__stored_fit` for later builds.
    config:
      materialized: onefold_view
      schema: onefold
      docs: {show: false}

  - name: int_onefold__cells
    description: >
      A row for each attribute, context and level of a fit, numbered as the scores
      number them.
    config:
      materialized: onefold_view
      schema: onefold
      docs: {show: false}

  - name: onefold__weights
    description: >
      A row for each level of each attribute of a learned matcher. An attribute that
      depends on others, as a postcode does on a town, also has rows for when those agree
      or disagree.
    config:
      materialized: onefold_view
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: matcher
        data_type: string
        description: "{{ doc('onefold_matcher') }}"
      - name: attribute
        data_type: string
        description: "{{ doc('onefold_attribute') }}"
      - name: level
        data_type: string
        description: The named result of comparing two values, such as `nickname`.
      - name: given
        data_type: string
        description: >
          When the row applies. Null if the attribute stands alone, or the others are
          missing.
      - name: m
        data_type: double
        description: The share of matches that have this level.
      - name: u
        data_type: double
        description: The share of unrelated pairs that have it.
      - name: bits
        data_type: double
        description: >
          The evidence for a match: log2(m / u), and what judgements have taught. An
          equal value gets more than this if it is rare and less if it is common.
      - name: basis
        data_type: string
        description: >
          `fitted`, or `prior` where there were too few records to fit.
      - name: decision_bits
        data_type: double
        description: The `weight_bits` from which the matcher calls a pair a match.

  - name: onefold__fit_checks
    description: >
      A row for each attribute of a learned matcher: what the fit concluded about it,
      and whether it confirms the matches that stand without it.
    config:
      materialized: onefold_table
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: matcher
        data_type: string
        description: "{{ doc('onefold_matcher') }}"
      - name: attribute
        data_type: string
        description: "{{ doc('onefold_attribute') }}"
      - name: finding
        data_type: string
        description: >
          `repeated` if other attributes hold all of it, so that it counts for nothing.
          `distinguishing` if it tells records of one name apart, as a size does.
          `dependent` if it is weighed given others. `uninformative` if matches agree on
          it about as often as strangers do. `unstable` if it differs in over a quarter
          of the matches. Otherwise `informative`.
      - name: counted_with
        data_type: string
        description: The attributes that it repeats or depends on, and so counts once with.
      - name: is_identifying
        data_type: boolean
        description: Whether it tells look-alikes apart, as a given name or a title does.
      - name: match_count
        data_type: bigint
        description: Today's matched pairs in which both records have a value.
      - name: held_out_count
        data_type: bigint
        description: Those of them that would be matches without this attribute's bits.
      - name: held_out_agreement
        data_type: double
        description: The share of the held-out pairs that agree on it, or nearly do.
      - name: chance_agreement
        data_type: double
        description: The same share among strangers.
      - name: is_at_fault
        data_type: boolean
        description: Whether `test_fit_is_sound` fails on it.

  - name: onefold__blocking
    description: >
      A row for each blocking key that a learned matcher considered. Records with the
      same compared values count once. The counts of a key in use are today's. The
      others, and `new_pair_count`, were estimated when the matcher was fitted.
    config:
      materialized: onefold_view
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: matcher
        data_type: string
        description: "{{ doc('onefold_matcher') }}"
      - name: blocking_key
        data_type: string
        description: The key's parts, such as `sound(surname) + born`.
      - name: is_used
        data_type: boolean
        description: Whether the key is in the plan.
      - name: pair_count
        data_type: bigint
        description: The pairs that the key gives.
      - name: new_pair_count
        data_type: bigint
        description: Those that no key taken before it gave.
      - name: capped_block_count
        data_type: bigint
        description: Its blocks that were too large to compare whole.
      - name: largest_block_size
        data_type: bigint
        description: The records in its largest block.
      - name: largest_block_record_id
        data_type: string
        description: A record in that block, to look up the value by.

  - name: onefold__evidence
    description: >
      A row for each attribute of each learned pair in `onefold__scores`, and three
      rows with no attribute. A pair's bits add up to its `weight_bits`.
    config:
      materialized: onefold_view
      contract: {enforced: true}
    columns:
      - name: entity_type
        data_type: string
        description: "{{ doc('onefold_entity_type') }}"
      - name: matcher
        data_type: string
        description: "{{ doc('onefold_matcher') }}"
      - name: left_id
        data_type: string
        description: The `record_id` of one record.
      - name: right_id
        data_type: string
        description: The `record_id` of the other.
      - name: attribute
        data_type: string
        description: "{{ doc('onefold_attribute') }}"
      - name: level
        data_type: string
        description: >
          The named result of comparing two values, such as `nickname`. Without an
          attribute: `prior` (the odds before any evidence), `relatives` (the chance
          that the two are only look-alikes) or `rivals` (other candidates in a duplicate-
          free source).
      - name: direction
        data_type: string
        description: >
          `supports`, `contradicts` or `neutral`.
      - name: bits
        data_type: double
        description: The log2 of the factor by which this changes the odds of a match.
