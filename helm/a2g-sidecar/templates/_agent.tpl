{{- define "a2g.agent" -}}
{{- $agent := .Values.agent -}}
name: agent
{{- if $agent.image }}
image: {{ quote $agent.image }}
imagePullPolicy: {{ $agent.imagePullPolicy }}
{{- else }}
image: {{ include "a2g.image" . | quote }}
imagePullPolicy: {{ .Values.sidecar.image.pullPolicy }}
command: [sh, -c, "trap 'exit 0' TERM; sleep infinity & wait"]
{{- end }}
env:
  - {name: A2G_SIDECAR_URL, value: "http://127.0.0.1:{{ .Values.sidecar.apiPort }}"}
  {{- include "a2g.token" (list "A2G_API_TOKEN" .Values.apiToken) | nindent 2 }}
  {{- with $agent.env }}{{ toYaml . | nindent 2 }}{{ end }}
# Holds back the agent's SIGTERM while the sidecar drains. It needs nothing from the agent's image.
lifecycle:
  preStop:
    sleep: {seconds: {{ include "a2g.secondsToLeave" . }}}
volumeMounts:
  {{- $ownTmp := false }}
  {{- range $agent.volumeMounts }}
  {{- $ownTmp = or $ownTmp (eq .mountPath "/tmp") }}
  - {{ toJson . }}
  {{- end }}
  {{- if not $ownTmp }}
  - {name: agent-tmp, mountPath: /tmp}
  {{- end }}
{{ include "a2g.fields" (list $agent "command" "args" "envFrom" "ports" "startupProbe" "livenessProbe" "readinessProbe" "resources" "securityContext") }}
{{- end }}
