onefold_demo:
  target: demo
  outputs:
    demo:
      type: duckdb
      path: demo.duckdb
      threads: 2
    spark:
      type: onefoldspark
      schema: demo
      threads: 2
      server_side_parameters:
        spark.master: local[2]
        spark.sql.shuffle.partitions: "2"
