# RuntimeFilter: only one day is a holiday, so the directories of the other days are not fetched.
apiVersion: adaptivequery.dev/v1alpha1
kind: AdaptiveQuery
metadata:
  name: runtime-filter
spec:
  sql: |
    SELECT holiday, count(*) AS orders, sum(total) AS revenue
    FROM orders JOIN calendar USING (day)
    WHERE holiday LIKE '%Year'
    GROUP BY holiday
  tables:
    - name: orders
      path: data/orders/
    - name: calendar
      path: data/calendar.csv
  output:
    path: output/runtime-filter/
    mode: Overwrite
    previewRows: 10
  executors:
    max: 2
    memory: 1Gi
  # The example data is tiny, so these settings scale the thresholds down to it. Real data needs none of them.
  maxPartitionBytes: 32Ki
