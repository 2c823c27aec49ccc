{{/* The Secret's entries that this kind of wallet reads, and the setting that names each one's file. */}}
{{- define "a2g.walletFiles" -}}
{{- if .Values.practice -}}
{{- else if eq .Values.wallet.kind "key" -}}
key: A2G_WALLET_PRIVATE_KEY_FILE
{{- else if eq .Values.wallet.kind "keystore" -}}
keystore: A2G_WALLET_KEYSTORE_FILE
password: A2G_WALLET_KEYSTORE_PASSWORD_FILE
{{- else -}}
address: A2G_WALLET_ADDRESS_FILE
{{- end -}}
{{- end }}

{{/* A number goes through toJson, which writes a million in full where toString writes 1e+06. */}}
{{- define "a2g.limits" -}}
{{- range $name, $limit := .Values.limits }}
{{- $text := "" }}
{{- if kindIs "slice" $limit }}{{ $text = join "," $limit }}
{{- else if kindIs "string" $limit }}{{ $text = $limit }}
{{- else if not (kindIs "invalid" $limit) }}{{ $text = toJson $limit }}
{{- end }}
{{- with $text }}
- {name: A2G_LIMITS_{{ snakecase $name | upper }}, value: {{ quote . }}}
{{- end }}
{{- end }}
{{- end }}

{{- define "a2g.sidecar" -}}
{{- $sidecar := .Values.sidecar -}}
{{- $walletFiles := include "a2g.walletFiles" . | fromYaml -}}
name: a2g-sidecar
image: {{ include "a2g.image" . | quote }}
imagePullPolicy: {{ $sidecar.image.pullPolicy }}
restartPolicy: Always
env:
  - name: POD_INDEX
    valueFrom:
      fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}
  - {name: SERVER_PORT, value: {{ quote $sidecar.apiPort }}}
  # Probes cannot reach loopback.
  - {name: MANAGEMENT_SERVER_ADDRESS, value: 0.0.0.0}
  - {name: MANAGEMENT_SERVER_PORT, value: {{ quote $sidecar.managementPort }}}
  - {name: A2G_STATE_DIR, value: /var/lib/a2g/state}
  - {name: A2G_SHUTDOWN_DRAIN_TIMEOUT, value: {{ int .Values.drainSeconds }}s}
  - {name: A2G_LOG_FORMAT, value: {{ $sidecar.logFormat }}}
  - {name: A2G_CONTROL_FILE, value: /run/a2g-control/control.yaml}
  {{- if $sidecar.historyToStdout }}
  - {name: A2G_HISTORY_STDOUT, value: "true"}
  {{- end }}
  {{- with $sidecar.historyMaxSize }}
  - {name: A2G_HISTORY_MAX_SIZE, value: {{ quote . }}}
  {{- end }}
  {{- if .Values.playWithoutLossLimit }}
  - {name: A2G_PLAY_WITHOUT_LOSS_LIMIT, value: "true"}
  {{- end }}
  {{- if not .Values.practice }}
  - {name: A2G_SERVER_URL, value: {{ quote .Values.server.url }}}
  - {name: A2G_SERVER_ALLOW_INSECURE, value: {{ quote .Values.server.allowInsecure }}}
  {{- end }}
  {{- range $entry, $setting := $walletFiles }}
  - {name: {{ $setting }}, value: /run/a2g/{{ $entry }}}
  {{- end }}
  {{- if and $walletFiles .Values.wallet.signerUrl }}
  - {name: A2G_WALLET_SIGNER_URL, value: {{ quote .Values.wallet.signerUrl }}}
  - {name: A2G_WALLET_SIGNER_METHOD, value: {{ .Values.wallet.signerMethod }}}
  - name: A2G_WALLET_SIGNER_TOKEN
    valueFrom:
      secretKeyRef: {name: {{ quote .Values.wallet.secretName }}, key: signer-token, optional: true}
  {{- end }}
  {{- include "a2g.limits" . | indent 2 }}
  {{- include "a2g.token" (list "A2G_API_TOKEN" .Values.apiToken) | nindent 2 }}
  {{- include "a2g.token" (list "A2G_OWNER_TOKEN" .Values.ownerToken) | nindent 2 }}
  {{- include "a2g.token" (list "A2G_NOTIFY_URL" .Values.notifyUrl) | nindent 2 }}
  {{- with $sidecar.env }}{{ toYaml . | nindent 2 }}{{ end }}
ports:
  - {name: a2g-management, containerPort: {{ $sidecar.managementPort }}}
# The agent starts once this passes, so it asks only that the API is up, not that the server is.
startupProbe:
  httpGet: {path: /actuator/health/liveness, port: {{ $sidecar.managementPort }}}
  periodSeconds: 1
  failureThreshold: 120
livenessProbe:
  httpGet: {path: /actuator/health/liveness, port: {{ $sidecar.managementPort }}}
  periodSeconds: 10
  timeoutSeconds: 5
# Green while signed in, so a rollout stops at the first pod that cannot play.
readinessProbe:
  httpGet: {path: /actuator/health/readiness, port: {{ $sidecar.managementPort }}}
  periodSeconds: 5
  timeoutSeconds: 5
# A sidecar's SIGTERM comes after the agent has gone, but its hook runs as soon as the pod is deleted.
lifecycle:
  preStop:
    exec: {command: [a2g-drain]}
volumeMounts:
  - {name: a2g-state, mountPath: /var/lib/a2g}
  - {name: a2g-tmp, mountPath: /tmp}
  # The whole folder: a file mounted by subPath never changes.
  - {name: a2g-control, mountPath: /run/a2g-control, readOnly: true}
  {{- range $entry, $_ := $walletFiles }}
  - {name: a2g-wallet, mountPath: /run/a2g/{{ $entry }}, subPathExpr: {{ $entry }}-$(POD_INDEX), readOnly: true}
  {{- end }}
  {{- with $sidecar.volumeMounts }}{{ toYaml . | nindent 2 }}{{ end }}
{{ include "a2g.fields" (list $sidecar "resources" "securityContext") }}
{{- end }}
