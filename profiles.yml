onefold_demo:
  target: demo
  outputs:
    demo:
      type: duckdb
      path: demo.duckdb
      threads: 2
