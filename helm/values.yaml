image:
  # Required. Where adaptive-query-operator and adaptive-query-executor were pushed, such as registry.example.com/data.
  registry: ""
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets. Each must exist in the release's namespace and in every watched one.
  pullSecrets: []

# Queries run in these namespaces, which must exist. The operator has no rights in any other.
watchedNamespaces: [default]

# The S3 services that queries may name. A table or output that names none uses "default".
stores:
  default:
    # Required, such as https://s3.eu-west-1.amazonaws.com or http://minio.storage.svc:9000.
    endpoint: ""
    region: us-east-1
    # A Secret in the query's own namespace, with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and,
    # for temporary credentials, AWS_SESSION_TOKEN.
    secretName: adaptive-query-s3
    # PEM certificates of a private CA that signed the endpoint's certificate.
    caCertificate: ""

# Where relative paths in a query start, such as s3://warehouse/. If empty, they are rejected.
warehouse: ""

shuffle:
  # Required, such as s3://scratch/adaptive-query/. A query keeps its shuffle data and log in NAMESPACE/UID/ below it.
  path: ""
  store: default

# Settings for queries that leave them out, written as in a query's spec. For example:
#   executors: {max: 20, memory: 8Gi}
#   ttlSecondsAfterFinished: 86400
defaults: {}

executors:
  # The most executor pods across all queries, given out first come, first served. 0 sets no limit.
  maxTotal: 0
  # A query fails when it has had no executor for this long because its image or pod cannot start.
  # Waiting for quota, for room on a node or for maxTotal does not count.
  startDeadlineSeconds: 600
  # A full image reference, such as one with a digest, in place of the one that "image" gives.
  image: ""

tls:
  # A Secret in the release's namespace with ca.crt, tls.crt and an RSA tls.key, valid for RELEASE.NAMESPACE.svc.
  # If empty, the chart makes one and keeps it across upgrades. Set it where the chart is rendered without
  # access to the cluster, as Argo CD does.
  existingSecret: ""

operator:
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1Gi}
  logLevel: INFO
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # Must outrank the executors. If empty, the chart makes a class of value 1000.
  priorityClassName: ""

rbac:
  # Adds the viewer role to Kubernetes' "view", and the author role to "edit" and "admin".
  aggregateToDefaultRoles: false

networkPolicy:
  enabled: false
  # NetworkPolicy egress rules by which executors reach the stores. Required when enabled.
  storeEgress: []
  # NetworkPolicy peers that may read the metrics.
  metricsFrom: []

serviceMonitor:
  # Needs the Prometheus Operator's resource types.
  enabled: false
  interval: 30s
  labels: {}
