{{- $control := .Values.control | default dict -}}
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
    limits:
      {{- range $name, $limit := omit ($control.limits | default dict) "totalLossSince" }}
      {{ $name }}: {{ toJson $limit }}
      {{- end }}
{{- end }}
