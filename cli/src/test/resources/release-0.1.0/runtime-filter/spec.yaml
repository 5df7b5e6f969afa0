sql: |
  SELECT orders.id, other.id AS other_id
  FROM (SELECT id FROM orders WHERE total = 3) AS selected
  JOIN orders USING (id)
  LEFT JOIN (SELECT id FROM orders WHERE false) AS other ON other.id = orders.total
  ORDER BY ALL
tables:
  - {name: orders, path: tables/orders/}
  - {name: customers, path: tables/customers.csv, options: {header: true}, columns: [{name: customer, type: BIGINT}, {name: country, type: VARCHAR}]}
output: {path: out}
executors: {max: 2, memory: 1Gi}
maxPartitionBytes: 1Ki
shufflePartitions: 3
adaptive: {autoBroadcastJoinThreshold: -1, advisoryPartitionSizeInBytes: 1Ki, coalescePartitions: {minPartitionSize: 1}}
