version: 2

data_tests:
  - name: test_edge_quality_thresholds
    description: >
      Fails with the identifiers that an `identifiers` matcher joins on and that have
      more than `error_threshold` connections after the autofilters. One such value,
      like a front desk's email, would merge everyone who has it. `exclude` the value,
      `allow` it, or turn on an autofilter. In `dbt build`, a failure stops matching.

  - name: test_fit_is_sound
    description: >
      Fails with the identifying attributes, such as a birth date or a title, that
      differ in most of a learned matcher's matches. Those pairs are look-alikes. In
      `dbt build`, a failure leaves the crosswalk and the stored fit as they were.

  - name: test_distinction_compliance
    description: >
      Fails with an example record for each value of the `distinction_field` in a
      cluster that has several. Either the source has duplicates or a matcher is too
      loose. In `dbt build`, a failure leaves the crosswalk as it was.

  - name: test_ledger_rebuilds_state
    description: >
      Replays the ledger alone. Fails with each commit whose rows were removed or
      altered, and each record or entity that differs from the final resolver's
      clusters, the `related` judgements, the crosswalk or the entities. Restore a
      damaged ledger from a backup. If only a published table was edited, build with
      `--full-refresh`.
