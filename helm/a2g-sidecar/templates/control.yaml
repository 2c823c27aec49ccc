{{- $control := .Values.control -}}
{{- if not $control.existingConfigMap -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- set (include "a2g.metadata" (list .) | fromYaml) "name" (include "a2g.controlName" .) | toYaml | nindent 2 }}
data:
  control.yaml: |
    paused: {{ $control.paused | default false }}
    drain: {{ $control.drain | default false }}
    {{- with $control.prices }}
    prices: {{ toJson . }}
    {{- end }}
    {{- /* The sidecar refuses a name with no value. */}}
    {{- $limits := dict }}
    {{- range $name, $limit := omit ($control.limits | default dict) "totalLossSince" }}
    {{- if not (kindIs "invalid" $limit) }}{{ $_ := set $limits $name $limit }}{{ end }}
    {{- end }}
    {{- with $limits }}
    limits:
      {{- range $name, $limit := . }}
      {{ $name }}: {{ toJson $limit }}
      {{- end }}
    {{- end }}
{{- end }}
