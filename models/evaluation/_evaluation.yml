version: 2

models:
  - name: stg_onefold__labels
    description: >
      The true entity of each labelled record. No matcher or resolver reads it.
    config:
      materialized: onefold_view
      schema: onefold
      docs: {show: false}

  - name: int_onefold__evaluation
    description: The resolvers' accuracy.
    config:
      materialized: onefold_table
      schema: onefold
      docs: {show: false}

  - name: onefold__evaluation
    description: >
      A row for each resolver and threshold against `labels`, in which records that have no
      label are left out. An entity type's latest audit and its judgements have a row each.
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
      - name: truth
        data_type: string
        description: >
          `labels`, `audit` or `judgements`. An audit's figures are estimates, and
          judgements have only counts.
      - name: threshold
        data_type: double
        description: >
          Null for the resolver as it is set. Otherwise the least score given to all
          its matchers.
      - name: example_count
        data_type: bigint
        description: The labelled records, the answered pairs or the judged pairs.
      - name: pairwise_precision
        data_type: double
        description: The share of joined pairs that are truly one entity.
      - name: pairwise_recall
        data_type: double
        description: The share of true pairs that are joined.
      - name: pairwise_f1
        data_type: double
        description: The harmonic mean of those two.
      - name: b_cubed_precision
        data_type: double
        description: The mean share of a record's cluster that is truly its entity.
      - name: b_cubed_recall
        data_type: double
        description: The mean share of a record's true entity that is in its cluster.
      - name: b_cubed_f1
        data_type: double
        description: The harmonic mean of those two.
      - name: precision_low
        data_type: double
        description: The lower end of an audit's 95% interval for precision.
      - name: precision_high
        data_type: double
        description: The upper end of an audit's 95% interval for precision.
      - name: recall_low
        data_type: double
        description: The lower end of an audit's 95% interval for recall.
      - name: recall_high
        data_type: double
        description: The upper end of an audit's 95% interval for recall.
      - name: mistake_count
        data_type: bigint
        description: >
          The audit's pairs that were decided wrongly, or the judged pairs whose own score
          says the opposite.
      - name: note
        data_type: string
        description: What the row's figures cannot tell.
