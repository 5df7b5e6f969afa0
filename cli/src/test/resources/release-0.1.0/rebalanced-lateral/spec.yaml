sql: |
  SELECT /*+ REBALANCE(id) */ id, part FROM orders, unnest([total, -total]) AS parts(part) WHERE id < 5
tables:
  - {name: orders, path: tables/orders/}
  - {name: customers, path: tables/customers.csv, options: {header: true}, columns: [{name: customer, type: BIGINT}, {name: country, type: VARCHAR}]}
output: {path: out, previewRows: 3}
executors: {max: 2, memory: 1Gi}
maxPartitionBytes: 1Ki
shufflePartitions: 3
