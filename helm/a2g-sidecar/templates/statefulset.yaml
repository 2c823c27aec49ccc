{{- include "a2g.check" . -}}
{{- $pod := .Values.pod -}}
# A StatefulSet ends a pod before it starts that pod's successor, so no wallet ever runs twice.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "a2g.metadata" (list .) | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  serviceName: {{ include "a2g.name" . }}
  # One wallet that cannot sign in must not keep the others from starting.
  podManagementPolicy: Parallel
  {{- include "a2g.fields" (list .Values "updateStrategy") | nindent 2 }}
  selector:
    matchLabels:
      {{- include "a2g.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "a2g.selector" . | fromYaml) $pod.labels | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict) $pod.annotations (dict "kubectl.kubernetes.io/default-container" "agent") | toYaml | nindent 8 }}
    spec:
      # The last 5 s are for the sidecar's own exit.
      terminationGracePeriodSeconds: {{ add (include "a2g.secondsToLeave" .) .Values.agent.stopSeconds 5 }}
      # A Service named a2g-server would otherwise put A2G_SERVER_* variables into the sidecar.
      enableServiceLinks: false
      automountServiceAccountToken: {{ $pod.automountServiceAccountToken }}
      {{- include "a2g.fields" (list $pod "securityContext" "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity") | nindent 6 }}
      {{- with include "a2g.serviceAccountName" . }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      {{- with $pod.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- $ours := dict "labelSelector" (dict "matchLabels" (include "a2g.selector" $ | fromYaml)) }}
        {{- range . }}
        - {{ hasKey . "labelSelector" | ternary . (merge (deepCopy .) $ours) | toJson }}
        {{- end }}
      {{- end }}
      initContainers:
        {{- with $pod.initContainers }}{{ toYaml . | nindent 8 }}{{ end }}
        - {{ include "a2g.sidecar" . | indent 10 | trim }}
      containers:
        - {{ include "a2g.agent" . | indent 10 | trim }}
        {{- with $pod.extraContainers }}{{ toYaml . | nindent 8 }}{{ end }}
      volumes:
        - {name: agent-tmp, emptyDir: {}}
        - {name: a2g-tmp, emptyDir: {sizeLimit: 64Mi}}
        - name: a2g-control
          configMap: {name: {{ include "a2g.controlName" . | quote }}}
        {{- with .Values.wallet.secretName }}
        - name: a2g-wallet
          secret: {secretName: {{ quote . }}, defaultMode: 288} # 0440
        {{- end }}
        {{- if not .Values.state.persistent }}
        # No sizeLimit: the disk alert cannot see one, and passing it would evict the pod and delete its history.
        - {name: a2g-state, emptyDir: {}}
        {{- end }}
        {{- with $pod.volumes }}{{ toYaml . | nindent 8 }}{{ end }}
  {{- if .Values.state.persistent }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: a2g-state
      spec:
        accessModes: [ReadWriteOnce]
        {{- include "a2g.fields" (list .Values.state "storageClassName") | nindent 8 }}
        resources:
          requests: {storage: {{ quote .Values.state.size }}}
  {{- end }}
