sql: |
  SELECT if(id = 250, error('invalid order'), id) AS id FROM orders
tables:
  - {name: orders, path: tables/orders/}
  - {name: customers, path: tables/customers.csv, options: {header: true}, columns: [{name: customer, type: BIGINT}, {name: country, type: VARCHAR}]}
output: {path: out}
executors: {max: 2, memory: 1Gi}
maxPartitionBytes: 1Ki
shufflePartitions: 3
