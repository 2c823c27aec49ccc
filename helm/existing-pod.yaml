# The sidecar in a pod that you already have: copy the parts marked "add".
# Its controller must never run two such pods at once, so use a StatefulSet or a bare Pod, not a Deployment.

# add: the history, the books and the owner's token outlast the pod here. It holds about 1.5 million rounds.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: my-agent-a2g-state
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: my-agent
spec:
  # add: 25 s to drain, then time for both containers to exit.
  terminationGracePeriodSeconds: 40
  enableServiceLinks: false
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
    # add: lets the sidecar read its key and write its volume.
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch

  containers:
    - name: agent
      image: my-agent:1.0
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
      # add: where the sidecar is, and a wait that keeps the agent playing through the drain.
      env:
        - {name: A2G_SIDECAR_URL, value: "http://127.0.0.1:8080"}
      lifecycle:
        preStop:
          sleep: {seconds: 25}

  # add
  initContainers:
    - name: a2g-sidecar
      image: a2g-sidecar:0.1.0
      restartPolicy: Always
      env:
        - {name: A2G_SERVER_URL, value: "https://casino.example"}
        - {name: A2G_WALLET_PRIVATE_KEY_FILE, value: /run/a2g/key}
        # Choose your own. Joins are refused with no loss limit, unless A2G_PLAY_WITHOUT_LOSS_LIMIT is "true".
        - {name: A2G_LIMITS_DAILY_LOSS, value: "100"}
        # Where you are told of a stop, if the Secret has this entry.
        - name: A2G_NOTIFY_URL
          valueFrom:
            secretKeyRef: {name: wallets, key: notify-url, optional: true}
        - {name: A2G_STATE_DIR, value: /var/lib/a2g/state}
        - {name: SERVER_PORT, value: "8080"}
        - {name: MANAGEMENT_SERVER_ADDRESS, value: 0.0.0.0}
        - {name: MANAGEMENT_SERVER_PORT, value: "8081"}
      ports:
        - {name: a2g-management, containerPort: 8081}
      # No readiness probe: it would take your pod out of its Services whenever the game server is down.
      startupProbe:
        httpGet: {path: /actuator/health/liveness, port: 8081}
        periodSeconds: 1
        failureThreshold: 120
      livenessProbe:
        httpGet: {path: /actuator/health/liveness, port: 8081}
        timeoutSeconds: 5
      lifecycle:
        preStop:
          exec: {command: [a2g-drain]}
      resources:
        requests: {cpu: 100m, memory: 320Mi}
        limits: {memory: 640Mi}
      securityContext:
        runAsUser: 10001
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: a2g-wallet, mountPath: /run/a2g/key, subPath: key-0, readOnly: true}
        - {name: a2g-state, mountPath: /var/lib/a2g}
        - {name: a2g-tmp, mountPath: /tmp}

  # add. Mount none of these in the agent, which could then read the key or the owner's token.
  volumes:
    - name: a2g-state
      persistentVolumeClaim: {claimName: my-agent-a2g-state}
    - {name: a2g-tmp, emptyDir: {}}
    - name: a2g-wallet
      secret: {secretName: wallets, defaultMode: 288} # 0440
