apiVersion: v2
name: a2g-sidecar
description: Your game-playing agent, with the A2G client runtime beside it as a native sidecar.
type: application
version: 0.1.0
appVersion: 0.1.0
# Native sidecars and the preStop sleep action are both on by default from 1.30.
kubeVersion: ">=1.30.0-0"
