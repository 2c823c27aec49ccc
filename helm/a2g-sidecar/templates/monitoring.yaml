{{- if .Values.podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "a2g.metadata" (list . .Values.podMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "a2g.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: a2g-management
      path: /actuator/prometheus
      interval: {{ .Values.podMonitor.interval }}
      relabelings:
        # The alerts look for this job.
        - {action: replace, targetLabel: job, replacement: a2g-sidecar}
        # Unlike its address, a pod's name stays with its wallet.
        - action: replace
          sourceLabels: [__meta_kubernetes_namespace, __meta_kubernetes_pod_name]
          separator: /
          targetLabel: instance
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "a2g.metadata" (list . .Values.prometheusRule.labels) | nindent 2 }}
spec:
  {{- $runbook := .Values.prometheusRule.runbookUrl | default "docs/operations.md" }}
  {{- .Files.Get "files/alerts.yaml" | replace "docs/operations.md" $runbook | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "a2g.metadata" (list . .Values.dashboard.labels) | nindent 2 }}
data:
  a2g-sidecar.json: |
    {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
