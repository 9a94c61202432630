version: 2

data_tests:
  - name: test_ledger_rebuilds_state
    description: >
      Replays the ledger alone. Fails with each commit whose rows were removed or
      altered, and each record or entity that differs from the final resolver's
      clusters, the `related` judgements, the crosswalk or the entities. Restore a
      damaged ledger from a backup. If only a published table was edited, build with
      `--full-refresh`.
