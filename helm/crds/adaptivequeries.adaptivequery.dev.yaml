# Generated from the api module by: mvn test -pl api -Drefresh
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: adaptivequeries.adaptivequery.dev
spec:
  group: adaptivequery.dev
  names:
    kind: AdaptiveQuery
    plural: adaptivequeries
    shortNames:
    - aq
    singular: adaptivequery
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      priority: 0
      type: string
    - jsonPath: .status.progress
      name: Tasks
      priority: 0
      type: string
    - jsonPath: .status.executors
      name: Executors
      priority: 0
      type: integer
    - jsonPath: .status.result.rows
      name: Rows
      priority: 0
      type: integer
    - jsonPath: .status.reason
      name: Reason
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    - jsonPath: .status.message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "A SQL query over files. It runs once, and is re-planned from statistics measured while it runs."
        properties:
          spec:
            description: "The query and its settings. After the resource is created, only these fields can be updated: executors.max, suspend, activeDeadlineSeconds, ttlSecondsAfterFinished."
            properties:
              sql:
                description: "The query, in DuckDB's SQL dialect. SET and RESET statements may precede it."
                maxLength: 262144
                minLength: 1
                type: string
              parameters:
                description: "The values of the $name placeholders in the SQL. Each is a string, a number or a boolean, and is bound as a parameter instead of being inserted into the SQL text. $name and ${name} also take the value in the paths of tables, in output.path and in output.idempotencyKey."
                x-kubernetes-preserve-unknown-fields: true
                type: object
              tables:
                description: The input tables. The SQL can read only the tables that are listed here.
                items:
                  properties:
                    name:
                      description: The name by which the SQL refers to the table.
                      maxLength: 255
                      minLength: 1
                      type: string
                    path:
                      description: "The directory, file or glob that holds the table. It is either s3://bucket/key or a relative path, which is resolved against the Helm chart's warehouse (with aq run, against the manifest's directory)."
                      maxLength: 2048
                      minLength: 1
                      type: string
                    store:
                      description: "The name of the object store that holds the path, as configured in the Helm chart's stores. Default: default."
                      maxLength: 63
                      minLength: 1
                      type: string
                    format:
                      description: The format of the files. The value json means JSON Lines. By default the format is detected from the file extension.
                      type: string
                      enum:
                      - parquet
                      - csv
                      - json
                    options:
                      description: "The options of DuckDB's file reader, such as delim or header. Only the options on an allowlist are accepted."
                      x-kubernetes-preserve-unknown-fields: true
                      type: object
                    columns:
                      description: "The columns of the table, in order. By default the schema is read from the files."
                      items:
                        properties:
                          name:
                            description: The name of the column.
                            maxLength: 1024
                            minLength: 1
                            type: string
                          type:
                            description: "The DuckDB type of the column, such as BIGINT or DECIMAL(12, 2)."
                            maxLength: 16384
                            minLength: 1
                            type: string
                        required:
                        - name
                        - type
                        type: object
                      maxItems: 4096
                      type: array
                  required:
                  - name
                  - path
                  type: object
                maxItems: 256
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
              output:
                description: The location and format of the result.
                properties:
                  path:
                    description: The output directory. Reading its part files in name order gives the rows in the query's order. It may be omitted if previewRows is set.
                    maxLength: 2048
                    minLength: 1
                    type: string
                  store:
                    description: "The name of the object store that holds the path, as configured in the Helm chart's stores. Default: default."
                    maxLength: 63
                    minLength: 1
                    type: string
                  format:
                    description: "The format of the output files. The value json means JSON Lines. Default: parquet."
                    type: string
                    enum:
                    - parquet
                    - csv
                    - json
                  mode:
                    description: "The action to take if the output directory already contains data. With partitionBy, use OverwritePartitions (which replaces only the partitions that the query writes) or OverwriteAll instead of Overwrite. Default: ErrorIfExists."
                    type: string
                    enum:
                    - ErrorIfExists
                    - Append
                    - Overwrite
                    - OverwritePartitions
                    - OverwriteAll
                  partitionBy:
                    description: "The result columns that become Hive-style partition directories, such as day=2026-01-31/, from outermost to innermost."
                    items:
                      type: string
                    maxItems: 32
                    type: array
                  mergeSchema:
                    description: "Whether the result may add columns to an existing table, or omit some of the table's columns. Rows that lack a column read it as NULL. Default: false."
                    type: boolean
                  minRows:
                    description: "If the result has fewer rows than this, the query fails and commits nothing. If it is not set, an overwrite fails rather than replace existing rows with the empty result of an empty input table; 0 allows that."
                    minimum: 0
                    type: integer
                    maximum: 9007199254740991
                  idempotencyKey:
                    description: "If a query with the same key has already committed to this path, this query commits nothing and reports that in its status."
                    maxLength: 512
                    minLength: 1
                    type: string
                  targetFileSize:
                    description: "The size at which a task closes a part file and starts the next one. Default: 128Mi."
                    pattern: "^(([1-9][0-9]*([.][0-9]+)?|0[.]0*[1-9][0-9]*) ?([kKmMgGtTpP]i?)?[bB]?)$"
                    maxLength: 40
                    x-kubernetes-int-or-string: true
                    minimum: 1
                    maximum: 9007199254740991
                  options:
                    description: "The options of DuckDB's file writer, such as compression. Only the options on an allowlist are accepted."
                    x-kubernetes-preserve-unknown-fields: true
                    type: object
                  previewRows:
                    description: "The number of result rows that are copied to status.result.preview. Anyone who can read the resource can read them, even without access to the data. Default: 0."
                    maximum: 1000
                    minimum: 0
                    type: integer
                type: object
                x-kubernetes-validations:
                - message: "needs a path, or previewRows above 0"
                  rule: has(self.path) || (has(self.previewRows) && self.previewRows > 0)
                - message: "Overwrite is ambiguous with partitionBy: OverwritePartitions replaces the partitions written, OverwriteAll everything"
                  rule: '!has(self.mode) || self.mode != ''Overwrite'' || !(has(self.partitionBy) && size(self.partitionBy) > 0)'
                - message: OverwritePartitions needs partitionBy
                  rule: '!has(self.mode) || self.mode != ''OverwritePartitions'' || (has(self.partitionBy) && size(self.partitionBy) > 0)'
              executors:
                description: "The number and size of the executors, which are the pods that run the query's tasks."
                properties:
                  max:
                    description: "The maximum number of executors that run at the same time. Default: 8."
                    maximum: 10000
                    minimum: 1
                    type: integer
                  cpu:
                    description: "The number of CPU cores of each executor. Default: 1."
                    x-kubernetes-preserve-unknown-fields: true
                    minProperties: 1
                    maxProperties: 0
                    not:
                      enum:
                      - true
                      - false
                    minItems: 1
                    maxItems: 0
                    pattern: "^([1-9][0-9]{0,5}m|[1-9][0-9]{0,2}([.][0-9]+)?|0?[.]0*[1-9][0-9]*)$"
                    maxLength: 40
                    minimum: 0
                    exclusiveMinimum: true
                    maximum: 999
                  memory:
                    description: "The memory of each executor. Default: 4Gi."
                    pattern: "^(([1-9][0-9]*([.][0-9]+)?|0[.]0*[1-9][0-9]*) ?([kKmMgGtTpP]i?)?[bB]?)$"
                    maxLength: 40
                    x-kubernetes-int-or-string: true
                    minimum: 1
                    maximum: 9007199254740991
                  maxMemory:
                    description: "A task that runs out of memory is retried on a larger executor, up to this size. The default is twice the value of memory, and a value below memory is raised to it."
                    pattern: "^(([1-9][0-9]*([.][0-9]+)?|0[.]0*[1-9][0-9]*) ?([kKmMgGtTpP]i?)?[bB]?)$"
                    maxLength: 40
                    x-kubernetes-int-or-string: true
                    minimum: 1
                    maximum: 9007199254740991
                  scratchSize:
                    description: "The local disk space of each executor, which holds downloaded input and spill files. By default only the node's disk limits it."
                    pattern: "^(([1-9][0-9]*([.][0-9]+)?|0[.]0*[1-9][0-9]*) ?([kKmMgGtTpP]i?)?[bB]?)$"
                    maxLength: 40
                    x-kubernetes-int-or-string: true
                    minimum: 1
                    maximum: 9007199254740991
                  reuse:
                    description: "If true, idle executors are reused by the next stage. If false, each stage starts new pods. Default: true."
                    type: boolean
                  pod:
                    description: "The labels, annotations and scheduling constraints of the executor pods."
                    properties:
                      labels:
                        additionalProperties:
                          type: string
                        description: The labels that are added to each executor pod.
                        type: object
                      annotations:
                        additionalProperties:
                          type: string
                        description: The annotations that are added to each executor pod.
                        type: object
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: "The labels that a node must have to run an executor, as in a Pod spec."
                        type: object
                      tolerations:
                        description: "The node taints that the executor pods tolerate, as in a Pod spec."
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              type: integer
                              minimum: -9007199254740991
                              maximum: 9007199254740991
                            value:
                              type: string
                          type: object
                        maxItems: 64
                        type: array
                      affinity:
                        description: "The node affinity and pod affinity of the executor pods, as in a Pod spec."
                        properties:
                          nodeAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    preference:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                      type: object
                                    weight:
                                      type: integer
                                      minimum: -2147483647
                                      maximum: 2147483647
                                  type: object
                                type: array
                              requiredDuringSchedulingIgnoredDuringExecution:
                                properties:
                                  nodeSelectorTerms:
                                    items:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                      type: object
                                    type: array
                                type: object
                            type: object
                          podAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                        topologyKey:
                                          type: string
                                      type: object
                                    weight:
                                      type: integer
                                      minimum: -2147483647
                                      maximum: 2147483647
                                  type: object
                                type: array
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                type: array
                            type: object
                          podAntiAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                        topologyKey:
                                          type: string
                                      type: object
                                    weight:
                                      type: integer
                                      minimum: -2147483647
                                      maximum: 2147483647
                                  type: object
                                type: array
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                type: array
                            type: object
                        type: object
                      priorityClassName:
                        description: The name of the executor pods' PriorityClass.
                        maxLength: 253
                        type: string
                      schedulerName:
                        description: The name of the scheduler that assigns the executor pods to nodes.
                        maxLength: 253
                        type: string
                    type: object
                type: object
              maxPartitionBytes:
                description: "The maximum amount of input that one scan task reads. Default: 128Mi."
                pattern: "^(([1-9][0-9]*([.][0-9]+)?|0[.]0*[1-9][0-9]*) ?([kKmMgGtTpP]i?)?[bB]?)$"
                maxLength: 40
                x-kubernetes-int-or-string: true
                minimum: 1
                maximum: 9007199254740991
              shufflePartitions:
                description: "The number of partitions of each shuffle, before small partitions are coalesced. With auto, it is derived from the input size and the number of executors. Default: auto."
                pattern: "^(auto|[1-9][0-9]{0,4}|100000)$"
                maxLength: 40
                x-kubernetes-int-or-string: true
                minimum: 1
                maximum: 100000
              timeZone:
                description: "The session time zone of the SQL, such as Europe/Paris. Default: UTC."
                maxLength: 64
                minLength: 1
                type: string
              adaptive:
                description: "The settings of adaptive execution, which re-plans the query while it runs. Spark's spark.sql.adaptive.X is adaptive.X here."
                properties:
                  enabled:
                    description: "If false, the initial plan runs unchanged. Default: true."
                    type: boolean
                  advisoryPartitionSizeInBytes:
                    description: "The target amount of shuffle data that one task reads when partitions are coalesced or split. Default: 64Mi."
                    pattern: "^(([1-9][0-9]*([.][0-9]+)?|0[.]0*[1-9][0-9]*) ?([kKmMgGtTpP]i?)?[bB]?)$"
                    maxLength: 40
                    x-kubernetes-int-or-string: true
                    minimum: 1
                    maximum: 9007199254740991
                  autoBroadcastJoinThreshold:
                    description: "The maximum in-memory size of a join input that is broadcast to every task. With auto, the decision is based on cost and executor memory; -1 disables automatic broadcast. Default: auto."
                    pattern: "^(auto|-1[bB]?|[0-9]+([.][0-9]+)? ?([kKmMgGtTpP]i?)?[bB]?)$"
                    maxLength: 40
                    x-kubernetes-int-or-string: true
                    minimum: -1
                    maximum: 9007199254740991
                  coalescePartitions:
                    description: "The settings for coalescing small shuffle partitions, so that one task reads several of them."
                    properties:
                      enabled:
                        description: "If false, the CoalescePartitions rule is disabled. Default: true."
                        type: boolean
                      parallelismFirst:
                        description: "If true, coalescing keeps enough tasks to use every executor, even if the tasks are smaller than advisoryPartitionSizeInBytes. Default: true."
                        type: boolean
                      minPartitionSize:
                        description: "The minimum size of a coalesced partition. Default: 1Mi."
                        pattern: "^([0-9]+([.][0-9]+)? ?([kKmMgGtTpP]i?)?[bB]?)$"
                        maxLength: 40
                        x-kubernetes-int-or-string: true
                        minimum: 0
                        maximum: 9007199254740991
                      initialPartitionNum:
                        description: The number of partitions of each shuffle before coalescing. It overrides shufflePartitions.
                        maximum: 100000
                        minimum: 1
                        type: integer
                    type: object
                  skewJoin:
                    description: The settings for splitting a skewed partition of a join across several tasks.
                    properties:
                      enabled:
                        description: "If false, the SplitSkewedJoin rule is disabled. Default: true."
                        type: boolean
                      skewedPartitionFactor:
                        description: "A partition is skewed if it is larger than this factor times the median partition size, and also larger than skewedPartitionThresholdInBytes. Default: 5."
                        maximum: 1000000
                        minimum: 0
                        type: number
                      skewedPartitionThresholdInBytes:
                        description: "A partition of this size or less is never treated as skewed. Default: 256Mi."
                        pattern: "^([0-9]+([.][0-9]+)? ?([kKmMgGtTpP]i?)?[bB]?)$"
                        maxLength: 40
                        x-kubernetes-int-or-string: true
                        minimum: 0
                        maximum: 9007199254740991
                    type: object
                  forceOptimizeSkewedJoin:
                    description: "If true, a skewed join is split even when that requires an extra shuffle. Default: false."
                    type: boolean
                  localShuffleReader:
                    description: "The settings for reading a shuffle by map task instead of by partition, after its join has been converted to a broadcast join."
                    properties:
                      enabled:
                        description: "If false, the LocalShuffleRead rule is disabled. Default: true."
                        type: boolean
                    type: object
                  optimizer:
                    description: The selection of adaptive rules.
                    properties:
                      excludedRules:
                        description: "The rules to disable: CoalescePartitions, SplitSkewedJoin, BroadcastJoin, PropagateEmptyRelation, LocalShuffleRead, RuntimeFilter, ReorderJoins or ExpandPartitions. The class names of the corresponding Spark rules are also accepted."
                        x-kubernetes-preserve-unknown-fields: true
                        minProperties: 1
                        maxProperties: 0
                        not:
                          enum:
                          - true
                          - false
                        minimum: 1
                        maximum: 0
                    type: object
                type: object
              explainOnly:
                description: "If true, the query ends as soon as status.initialPlan is set. No stage runs and no output is written. Default: false."
                type: boolean
              suspend:
                description: "If true, all executor pods are deleted and the output of completed stages is kept. Set it back to false to resume the query. Default: false."
                type: boolean
              maxTaskAttempts:
                description: "The maximum number of attempts of one task before the query fails. Errors in the SQL or in the data are not retried. Default: 4."
                maximum: 100
                minimum: 1
                type: integer
              activeDeadlineSeconds:
                description: The query fails after it has run for this many seconds. By default there is no deadline.
                minimum: 1
                type: integer
                maximum: 2147483647
              ttlSecondsAfterFinished:
                description: The resource and its history are deleted this many seconds after the query ends. The result is never deleted.
                minimum: 0
                type: integer
                maximum: 2147483647
            required:
            - output
            - sql
            type: object
            x-kubernetes-validations:
            - rule: "has(self.sql) ? has(oldSelf.sql) && self.sql == oldSelf.sql : !(has(oldSelf.sql))"
              message: "sql cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.parameters) ? has(oldSelf.parameters) && self.parameters == oldSelf.parameters : !(has(oldSelf.parameters))"
              message: "parameters cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.tables) ? has(oldSelf.tables) && self.tables == oldSelf.tables : !(has(oldSelf.tables))"
              message: "tables cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.output) ? has(oldSelf.output) && self.output == oldSelf.output : !(has(oldSelf.output))"
              message: "output cannot change; delete the query and apply it again, or use another name"
            - rule: "(has(self.executors) && has(self.executors.max) ? self.executors.max : 0) != (has(oldSelf.executors) && has(oldSelf.executors.max) ? oldSelf.executors.max : 0) || (has(self.executors) ? has(oldSelf.executors) && self.executors == oldSelf.executors : !(has(oldSelf.executors)))"
              message: "of executors, only max can change; delete the query and apply it again, or use another name"
            - rule: "has(self.executors) && has(self.executors.memory) ? has(oldSelf.executors) && has(oldSelf.executors.memory) && self.executors.memory == oldSelf.executors.memory : !(has(oldSelf.executors) && has(oldSelf.executors.memory))"
              message: "executors.memory cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.executors) && has(self.executors.maxMemory) ? has(oldSelf.executors) && has(oldSelf.executors.maxMemory) && self.executors.maxMemory == oldSelf.executors.maxMemory : !(has(oldSelf.executors) && has(oldSelf.executors.maxMemory))"
              message: "executors.maxMemory cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.executors) && has(self.executors.scratchSize) ? has(oldSelf.executors) && has(oldSelf.executors.scratchSize) && self.executors.scratchSize == oldSelf.executors.scratchSize : !(has(oldSelf.executors) && has(oldSelf.executors.scratchSize))"
              message: "executors.scratchSize cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.executors) && has(self.executors.reuse) ? has(oldSelf.executors) && has(oldSelf.executors.reuse) && self.executors.reuse == oldSelf.executors.reuse : !(has(oldSelf.executors) && has(oldSelf.executors.reuse))"
              message: "executors.reuse cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.executors) && has(self.executors.pod) ? has(oldSelf.executors) && has(oldSelf.executors.pod) && self.executors.pod == oldSelf.executors.pod : !(has(oldSelf.executors) && has(oldSelf.executors.pod))"
              message: "executors.pod cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.maxPartitionBytes) ? has(oldSelf.maxPartitionBytes) && self.maxPartitionBytes == oldSelf.maxPartitionBytes : !(has(oldSelf.maxPartitionBytes))"
              message: "maxPartitionBytes cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.shufflePartitions) ? has(oldSelf.shufflePartitions) && self.shufflePartitions == oldSelf.shufflePartitions : !(has(oldSelf.shufflePartitions))"
              message: "shufflePartitions cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.timeZone) ? has(oldSelf.timeZone) && self.timeZone == oldSelf.timeZone : !(has(oldSelf.timeZone))"
              message: "timeZone cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.adaptive) ? has(oldSelf.adaptive) && self.adaptive == oldSelf.adaptive : !(has(oldSelf.adaptive))"
              message: "adaptive cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.explainOnly) ? has(oldSelf.explainOnly) && self.explainOnly == oldSelf.explainOnly : !(has(oldSelf.explainOnly))"
              message: "explainOnly cannot change; delete the query and apply it again, or use another name"
            - rule: "has(self.maxTaskAttempts) ? has(oldSelf.maxTaskAttempts) && self.maxTaskAttempts == oldSelf.maxTaskAttempts : !(has(oldSelf.maxTaskAttempts))"
              message: "maxTaskAttempts cannot change; delete the query and apply it again, or use another name"
          status:
            description: "The progress of the query, the changes made to its plan, and its result."
            properties:
              phase:
                description: The lifecycle phase of the query. Succeeded and Failed are terminal.
                enum:
                - Pending
                - Planning
                - Running
                - Suspended
                - Succeeded
                - Failed
                type: string
              reason:
                description: The machine-readable cause of a failure. It distinguishes an error in the query from an infrastructure failure.
                type: string
              message:
                description: "A human-readable description of what the query is doing, or of how it ended."
                type: string
              conditions:
                description: "The conditions Complete and Failed, as on a Job, and any condition that blocks the query's progress."
                items:
                  properties:
                    type:
                      description: "Complete or Failed, as on a Job, or the name of a condition that blocks the query's progress."
                      type: string
                    status:
                      description: Whether the condition holds.
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      description: The machine-readable cause of the condition.
                      type: string
                    message:
                      description: A human-readable description of the cause.
                      type: string
                    lastTransitionTime:
                      description: "The time at which the condition's status last changed, in RFC 3339 format."
                      type: string
                  type: object
                type: array
              startTime:
                description: "The time at which the query started, in RFC 3339 format."
                type: string
              completionTime:
                description: "The time at which the query succeeded or failed, in RFC 3339 format."
                type: string
              observedGeneration:
                description: The generation of the spec that this status describes.
                type: integer
              progress:
                description: "The number of completed tasks and of tasks launched so far, such as 12/40."
                type: string
              executors:
                description: The current number of executors.
                type: integer
              initialPlan:
                description: "The plan before any stage has run, with one list item for each line."
                items:
                  type: string
                type: array
              currentPlan:
                description: "The plan while the query runs. When the query succeeds, finalPlan replaces it."
                items:
                  type: string
                type: array
              finalPlan:
                description: "The plan that was executed, with measured sizes."
                items:
                  type: string
                type: array
              decisions:
                description: "The changes that were made to the plan, each with its reason."
                items:
                  properties:
                    rule:
                      description: "The rule that made the decision, or another source such as Hint or Settings."
                      type: string
                    stage:
                      description: "The id of the stage that was measured or changed, or 0 if the decision concerns the whole query."
                      type: integer
                    message:
                      description: "A description of the change, with the measured values and the threshold."
                      type: string
                  type: object
                type: array
              stages:
                description: The stages that have been launched.
                items:
                  properties:
                    id:
                      description: The number that identifies the stage in the plans and decisions.
                      type: integer
                    phase:
                      description: "The lifecycle phase of the stage. A stage is Cancelled if the plan no longer needs it, or if the query has ended."
                      enum:
                      - Pending
                      - Running
                      - Succeeded
                      - Failed
                      - Cancelled
                      type: string
                    tasks:
                      description: The number of tasks in the stage.
                      type: integer
                    completedTasks:
                      description: The number of tasks that have completed.
                      type: integer
                    retries:
                      description: "The number of task attempts, not counting the first attempt of each task."
                      type: integer
                    rows:
                      description: The number of rows that the stage wrote.
                      type: integer
                    bytes:
                      description: The number of bytes that the stage wrote.
                      type: integer
                    lastError:
                      description: "The error of the most recent failed task attempt, with any value from a table redacted."
                      type: string
                  type: object
                type: array
              result:
                description: "The location, size and schema of the result."
                properties:
                  path:
                    description: The directory that holds the result.
                    type: string
                  rows:
                    description: The number of rows in the result.
                    type: integer
                  files:
                    description: The number of files that were written.
                    type: integer
                  columns:
                    description: "The columns of the result, in order."
                    items:
                      properties:
                        name:
                          description: The name of the column.
                          type: string
                        type:
                          description: "The DuckDB type of the column, such as BIGINT or DECIMAL(12, 2)."
                          type: string
                      type: object
                    type: array
                  preview:
                    description: "The first output.previewRows rows. Each row is a list of values, and each value is a string or null."
                    items:
                      items:
                        type: string
                        nullable: true
                      type: array
                    type: array
                type: object
              history:
                description: The directory in shuffle storage that holds the query's log and full history. The aq report command reads it.
                type: string
            type: object
        type: object
        required:
        - spec
    served: true
    storage: true
    subresources:
      status: {}
