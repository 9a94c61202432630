version: 2

models:
  - name: int_onefold__last_build
    description: >
      When `onefold build` last published. It exists only on a warehouse that cannot run
      the package, where the command resolves as soon as dbt reaches this model.
    config:
      materialized: onefold_table
      schema: onefold
      docs: {show: false}
