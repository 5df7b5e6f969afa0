sql: |
  SELECT country, customer, sum(total) AS spent
  FROM orders JOIN customers USING (customer)
  WHERE total >= $min_total
  GROUP BY ALL
tables:
  - {name: orders, path: tables/orders/}
  - {name: customers, path: tables/customers.csv, options: {header: true}, columns: [{name: customer, type: BIGINT}, {name: country, type: VARCHAR}]}
output: {path: out, mode: OverwriteAll, partitionBy: [country], idempotencyKey: monday}
executors: {max: 2, memory: 1Gi}
maxPartitionBytes: 1Ki
shufflePartitions: 3
parameters: {min_total: 2}
adaptive: {autoBroadcastJoinThreshold: -1, coalescePartitions: {enabled: false}}
