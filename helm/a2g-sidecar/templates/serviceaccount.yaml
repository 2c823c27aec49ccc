{{- if .Values.serviceAccount.create -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- set (include "a2g.metadata" (list .) | fromYaml) "name" (include "a2g.serviceAccountName" .) | toYaml | nindent 2 }}
  {{- include "a2g.fields" (list .Values.serviceAccount "annotations") | nindent 2 }}
{{- end }}
