sql: |
  WITH RECURSIVE steps(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM steps WHERE n < 3),
  spent AS MATERIALIZED (SELECT customer AS id, max(total * id) AS total FROM orders GROUP BY ALL)
  SELECT id, rank() OVER (ORDER BY id) AS id_rank FROM (
    (SELECT DISTINCT ON (total) id FROM spent ORDER BY total, id LIMIT 5)
    UNION ALL (SELECT unnest([id, -id]) FROM spent EXCEPT SELECT n FROM steps)
    UNION ALL VALUES (0), (1))
tables:
  - {name: orders, path: tables/orders/}
  - {name: customers, path: tables/customers.csv, options: {header: true}, columns: [{name: customer, type: BIGINT}, {name: country, type: VARCHAR}]}
output: {path: out}
executors: {max: 2, memory: 1Gi}
maxPartitionBytes: 1Ki
shufflePartitions: 3
