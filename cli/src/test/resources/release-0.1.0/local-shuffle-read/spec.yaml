sql: |
  SELECT underestimated.id, overestimated.total
  FROM (FROM orders WHERE id % 100 < 1) AS overestimated
  JOIN (FROM orders WHERE id % 1 = 0) AS underestimated USING (customer)
tables:
  - {name: orders, path: tables/orders/}
  - {name: customers, path: tables/customers.csv, options: {header: true}, columns: [{name: customer, type: BIGINT}, {name: country, type: VARCHAR}]}
output: {path: out}
executors: {max: 2, memory: 1Gi}
maxPartitionBytes: 1Ki
shufflePartitions: 3
adaptive: {autoBroadcastJoinThreshold: 200, coalescePartitions: {enabled: false}}
