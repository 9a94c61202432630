name: dbt_onefoldspark
config-version: 2
