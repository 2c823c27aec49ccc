# Gives each pod a DNS name. The agent API is on loopback and has no Service.
apiVersion: v1
kind: Service
metadata:
  {{- include "a2g.metadata" (list .) | nindent 2 }}
spec:
  clusterIP: None
  # A pod that is not signed in is the one whose metrics are wanted.
  publishNotReadyAddresses: true
  selector:
    {{- include "a2g.selector" . | nindent 4 }}
  ports:
    - {name: a2g-management, port: {{ .Values.sidecar.managementPort }}}
