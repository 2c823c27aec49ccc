# docs/operations.md gives each alert's meaning and cure.
groups:
  - name: a2g-sidecar
    rules:
      - alert: A2GSidecarDown
        expr: up{job="a2g-sidecar"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped. Read the sidecar's log."

      - alert: A2GNotConnected
        expr: a2g_connection_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is not signed in to its server. Read lastError in /v1/status."

      - alert: A2GTimeoutsRising
        expr: |
          (sum without (reason) (increase(a2g_decisions_total{reason="timeout"}[10m])) >= 3)
            / sum without (reason) (increase(a2g_decisions_total[10m])) > 0.1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} lets {{ $value | humanizePercentage }} of its {{ $labels.game }} decisions time out."

      # increase() cannot see a count made before the first scrape; the second line of each rule can.
      - alert: A2GProtocolViolation
        expr: |
          increase(a2g_violations_total[15m]) > 0
            or (a2g_violations_total > 0 unless a2g_violations_total offset 15m)
        labels: {severity: warning}
        annotations:
          summary: "The server of {{ $labels.instance }} broke the protocol: {{ $labels.code }}. Read /v1/history?type=violation."

      - alert: A2GFairnessCheckFailed
        expr: |
          increase(a2g_fairness_checks_total{verified="false"}[1h]) > 0
            or (a2g_fairness_checks_total{verified="false"} > 0 unless a2g_fairness_checks_total offset 1h)
        labels: {severity: critical}
        annotations:
          summary: "The server of {{ $labels.instance }} revealed a seed that it had not committed to. Pause play."

      - alert: A2GLossLimitNear
        expr: a2g_limit_use_ratio{limit="daily_loss"} >= 0.8
        # The ratio is 1 while the loss is unknown, as it is for a moment at each start.
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has used {{ $value | humanizePercentage }} of its daily loss limit."

      - alert: A2GStorageFailing
        expr: a2g_storage_ok == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write its state directory. Read storageError in /v1/status."
