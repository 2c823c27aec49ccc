# Set either `practice: true`, or `server.url`, `wallet.secretName` and a loss limit such as `limits.dailyLoss`.

# The name of the StatefulSet and the other objects, in place of one made from the release's. Set it at the install.
fullnameOverride: ""

# Play money: each pod runs a house of its own, with a throwaway key.
practice: false

server:
  url: ""
  # Allows http:// to a host that is not loopback.
  allowInsecure: false

# Each replica plays with its own wallet: replica N gets only the Secret's entries that end in -N.
replicas: 1
# The StatefulSet's. With {type: OnDelete}, a pod changes only when you delete it.
updateStrategy: {}

wallet:
  secretName: ""
  # kind       entries in the Secret
  # key        key-N
  # keystore   keystore-N, password-N
  # custody    address-N, and signer-token if the service wants one
  # person     address-N
  kind: key
  # For `custody`: its JSON-RPC URL, and eth_sign or personal_sign.
  signerUrl: ""
  signerMethod: eth_sign

# Reaches running pods through a ConfigMap, with no restart. No token lifts it.
control:
  paused: false
  drain: false
  # As `limits` below, but for totalLossSince. The stricter of the two holds.
  limits: {}
  # What actions cost, by game type and action, such as {slots: {spin: amount * lines}}.
  prices: {}
  # A ConfigMap of your own with the entry control.yaml, in place of the four above. Releases may share one.
  existingConfigMap: ""

# For each wallet; a change restarts the pods. Quote an amount to keep its digits exact.
limits:
  maxStakePerRound: null
  maxBuyIn: null
  maxTables: null
  dailyLoss: null
  totalLoss: null
  # A date or a time, in quotes.
  totalLossSince: null
  maxTimeouts: null
  allowedGames: []
  deniedActions: []
  unpricedActions: []
# Lets a real wallet play with neither dailyLoss nor totalLoss, so that the agent may lose all that the server allows.
playWithoutLossLimit: false

# Optional tokens, each an entry of a Secret. Both containers get the API token; only the sidecar gets the owner's.
# Without an owner's token, each pod with a real wallet makes its own, which a2g-ctl finds.
apiToken:
  secretName: ""
  key: api-token
ownerToken:
  secretName: ""
  key: owner-token

# The entry of a Secret with the webhook at which you are told of a stop. Only the sidecar gets it.
notifyUrl:
  secretName: ""
  key: notify-url

# How long a stopping pod plays on to finish its rounds. The grace period follows from it.
drainSeconds: 20

# Your container. It gets A2G_SIDECAR_URL, and a writable /tmp.
agent:
  # Without an image the container idles, and you play through a port-forward.
  image: ""
  imagePullPolicy: IfNotPresent
  command: []
  args: []
  env: []
  envFrom: []
  volumeMounts: []
  resources: {}
  ports: []
  startupProbe: {}
  livenessProbe: {}
  readinessProbe: {}
  # Time to exit after its SIGTERM, which comes once the drain is over.
  stopSeconds: 10
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    readOnlyRootFilesystem: true
    allowPrivilegeEscalation: false
    capabilities:
      drop: [ALL]

sidecar:
  image:
    repository: a2g-sidecar
    # The chart's appVersion if empty.
    tag: ""
    # sha256:…, which then decides in place of the tag.
    digest: ""
    pullPolicy: IfNotPresent
  # On loopback, for the agent.
  apiPort: 8080
  # On the pod's address, for probes and metrics.
  managementPort: 8081
  logFormat: json
  # Copies the history to standard output as JSON lines. The log then goes to standard error.
  historyToStdout: false
  # A size such as 5GB, beyond which the oldest history is deleted. If empty, a real wallet's is never deleted.
  historyMaxSize: ""
  # Any other setting, such as A2G_SERVER_PROXY or JAVA_OPTS.
  env: []
  volumeMounts: []
  resources:
    requests:
      cpu: 100m
      memory: 320Mi
    # Enough to open a standard keystore. No CPU limit: a throttled sidecar answers late.
    limits:
      memory: 640Mi
  securityContext:
    runAsUser: 10001
    runAsGroup: 10001
    readOnlyRootFilesystem: true
    allowPrivilegeEscalation: false
    capabilities:
      drop: [ALL]

# Resume state, history and books. Kubernetes lets none of these change after the install.
state:
  # If false, they are on the node's disk, whatever `size` is, and outlive a crash but not the pod.
  persistent: true
  # About 1.5 million rounds.
  size: 10Gi
  storageClassName: ""

pod:
  labels: {}
  annotations: {}
  # These finish before the sidecar starts.
  initContainers: []
  # These run beside the agent.
  extraContainers: []
  # For any container's volumeMounts.
  volumes: []
  imagePullSecrets: []
  automountServiceAccountToken: false
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # One with no labelSelector selects this release's pods.
  topologySpreadConstraints: []
  securityContext:
    runAsNonRoot: true
    fsGroup: 10001
    # With Always, each mount would open the owner-only state files to the group.
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile:
      type: RuntimeDefault

serviceAccount:
  create: false
  # The account that the pods run as. One that is created has the StatefulSet's name by default.
  name: ""
  annotations: {}

podDisruptionBudget:
  enabled: false
  # A number or a percentage. minAvailable, if set, takes its place.
  maxUnavailable: 1
  minAvailable: null

# These two need the Prometheus Operator; `labels` is for its selectors.
podMonitor:
  enabled: false
  interval: 15s
  labels: {}
# The rules and the dashboard cover every release, so enable each in only one.
prometheusRule:
  enabled: false
  labels: {}
  # Where your people can read docs/operations.md. Each alert's runbook_url is this with its own anchor.
  runbookUrl: ""
# A ConfigMap for Grafana's dashboard loader.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

# Closes every port but the management port.
networkPolicy:
  enabled: false
  # Peers that may reach it; anyone if empty.
  metricsFrom: []
  # If not empty, the pod may reach only these and DNS.
  egress: []
