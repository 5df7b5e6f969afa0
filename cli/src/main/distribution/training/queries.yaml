# bin/aq runs these once to record the classes that a query loads.
apiVersion: adaptivequery.dev/v1alpha1
kind: AdaptiveQuery
metadata:
  name: write
spec:
  sql: FROM (VALUES (1, 'red', 1.5), (2, 'blue', 2.5), (3, 'red', 4.0)) scores(id, team, score)
  output: {path: scores/}
---
apiVersion: adaptivequery.dev/v1alpha1
kind: AdaptiveQuery
metadata:
  name: csv
spec:
  sql: SELECT * FROM scores WHERE id > $min_id
  parameters: {min_id: 0}
  tables:
    - {name: scores, path: scores.csv}
  output: {previewRows: 5}
---
apiVersion: adaptivequery.dev/v1alpha1
kind: AdaptiveQuery
metadata:
  name: broadcast
spec:
  sql: SELECT a.team, sum(b.score) AS total FROM scores a JOIN scores b USING (id) WHERE b.score > 1 GROUP BY ALL ORDER BY total LIMIT 2
  tables:
    - {name: scores, path: scores/}
  output: {path: totals/, mode: Overwrite}
---
apiVersion: adaptivequery.dev/v1alpha1
kind: AdaptiveQuery
metadata:
  name: shuffle
spec:
  sql: |
    SET spark.sql.autoBroadcastJoinThreshold = -1;
    SELECT a.team, count(*) AS games FROM scores a LEFT JOIN scores b USING (id) GROUP BY ALL ORDER BY ALL
  tables:
    - {name: scores, path: scores/}
  output: {path: totals/, mode: Overwrite, previewRows: 5}
  # Pod options load the deserializers that aq submit and aq run -o use.
  executors: {max: 2, cpu: 1, memory: 1Gi, pod: {labels: {team: red}}}
  shufflePartitions: 4
  adaptive:
    advisoryPartitionSizeInBytes: 1Mi
    coalescePartitions: {enabled: true}
    skewJoin: {skewedPartitionFactor: 1, skewedPartitionThresholdInBytes: 1}
