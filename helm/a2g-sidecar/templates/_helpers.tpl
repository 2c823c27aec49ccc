{{/* At most 52 characters, since a pod's revision label adds 11 to it. */}}
{{- define "a2g.name" -}}
{{- $name := contains "a2g" .Release.Name | ternary .Release.Name (printf "%s-a2g" .Release.Name) | replace "." "-" -}}
{{- if not (regexMatch "^[a-z]" $name) }}{{ $name = printf "a2g-%s" $name }}{{ end -}}
{{- if gt (len $name) 52 }}{{ $name = printf "%s-%s" (trunc 43 $name) (sha256sum $name | trunc 8) }}{{ end -}}
{{- .Values.fullnameOverride | default $name -}}
{{- end }}

{{- define "a2g.controlName" -}}
{{- .Values.control.existingConfigMap | default (printf "%s-control" (include "a2g.name" .)) -}}
{{- end }}

{{- define "a2g.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* An object's metadata, from the root context and any further labels. */}}
{{- define "a2g.metadata" -}}
{{- $root := first . -}}
name: {{ include "a2g.name" $root }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "a2g.selector" $root | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  {{- range rest . }}{{ range $name, $value := . }}
  {{ $name }}: {{ $value | quote }}
  {{- end }}{{ end }}
{{- end }}

{{- define "a2g.image" -}}
{{- $image := .Values.sidecar.image -}}
{{ $image.repository }}:{{ $image.tag | default .Chart.AppVersion }}{{ with $image.digest }}@{{ . }}{{ end }}
{{- end }}

{{- define "a2g.serviceAccountName" -}}
{{- with .Values.serviceAccount }}{{ or .name (and .create (include "a2g.name" $)) "" }}{{ end -}}
{{- end }}

{{/* Those of the named fields of a map that are not empty. */}}
{{- define "a2g.fields" -}}
{{- $from := first . -}}
{{- $set := dict -}}
{{- range rest . }}{{ if get $from . }}{{ $_ := set $set . (get $from .) }}{{ end }}{{ end -}}
{{- with $set }}{{ toYaml . }}{{ end -}}
{{- end }}

{{/* A variable, from its name and a {secretName, key}. */}}
{{- define "a2g.token" -}}
{{- $token := last . -}}
{{- if $token.secretName -}}
- name: {{ first . }}
  valueFrom:
    secretKeyRef: {name: {{ $token.secretName | quote }}, key: {{ $token.key | quote }}}
{{- end -}}
{{- end }}

{{/* The drain, and the time that leaving the tables may take after it. */}}
{{- define "a2g.secondsToLeave" -}}
{{ add .Values.drainSeconds 5 }}
{{- end }}

{{/* Not empty if the values set a loss limit, waive it, or name a ConfigMap that may hold one. */}}
{{- define "a2g.settlesLossLimit" -}}
{{- if or .Values.playWithoutLossLimit .Values.control.existingConfigMap }}yes{{ end -}}
{{- range list .Values.limits .Values.control.limits -}}
{{- range pick (. | default dict) "dailyLoss" "totalLoss" }}{{ if not (kindIs "invalid" .) }}yes{{ end }}{{ end -}}
{{- end -}}
{{- range .Values.sidecar.env -}}
{{- if has .name (list "A2G_LIMITS_DAILY_LOSS" "A2G_LIMITS_TOTAL_LOSS" "A2G_PLAY_WITHOUT_LOSS_LIMIT") }}yes{{ end -}}
{{- end -}}
{{- end }}

{{/* What values.schema.json could refuse only with a message that nobody can act on. */}}
{{- define "a2g.check" -}}
{{- with .Values -}}
{{- if and .practice (or .server.url .wallet.secretName) -}}
{{- fail "practice=true uses no server and no wallet. Unset it, or unset server.url and wallet.secretName." -}}
{{- end -}}
{{- if not (or .practice (and .server.url .wallet.secretName)) -}}
{{- fail "Set both server.url and wallet.secretName, or set practice=true for play money." -}}
{{- end -}}
{{- if not (or .practice (include "a2g.settlesLossLimit" $)) -}}
{{- fail "A real wallet needs a loss limit. Set limits.dailyLoss or limits.totalLoss, or set playWithoutLossLimit=true." -}}
{{- end -}}
{{- if ne (eq .wallet.kind "custody") (not (empty .wallet.signerUrl)) -}}
{{- fail "wallet.kind=custody and wallet.signerUrl go together. Set both or neither." -}}
{{- end -}}
{{- if eq (int .sidecar.apiPort) (int .sidecar.managementPort) -}}
{{- fail "sidecar.apiPort and sidecar.managementPort must differ." -}}
{{- end -}}
{{- if and (not .agent.image) (or .agent.command .agent.args) -}}
{{- fail "agent.command and agent.args need agent.image." -}}
{{- end -}}
{{- with .control -}}
{{- if and .existingConfigMap (or .paused .drain .limits .prices) -}}
{{- fail "With control.existingConfigMap, control.paused, drain, limits and prices would do nothing. Edit that ConfigMap." -}}
{{- end -}}
{{- if (.limits).totalLossSince -}}
{{- fail "control.limits.totalLossSince cannot change in a running pod. Set limits.totalLossSince." -}}
{{- end -}}
{{- end -}}
{{- range .agent.volumeMounts -}}
{{- if hasPrefix "a2g-" .name -}}
{{- fail (printf "agent.volumeMounts names %s, but volumes named a2g-* are the sidecar's alone. Add your own to pod.volumes." .name) -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end }}
