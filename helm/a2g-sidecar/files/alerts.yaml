groups:
  - name: a2g-sidecar
    rules:
      - alert: A2GSidecarDown
        expr: up{job="a2g-sidecar"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped. Read the sidecar's log."
          runbook_url: "docs/operations.md#a2gsidecardown"

      # A pod's own preStop hook drains it too, so only the owner's drain marks its going as intended.
      - alert: A2GSidecarAbsent
        expr: |
          max_over_time(up{job="a2g-sidecar"}[1h])
            unless on (instance) up{job="a2g-sidecar"}
            unless on (instance) last_over_time(a2g_drained_by_owner[2h]) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is no longer a target. See whether its pod exists and has a node."
          runbook_url: "docs/operations.md#a2gsidecarabsent"

      - alert: A2GNoSidecars
        expr: absent_over_time(up{job="a2g-sidecar"}[1h]) unless on () min(last_over_time(a2g_drained_by_owner[1d])) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "No target has the job a2g-sidecar, so no other alert can fire."
          runbook_url: "docs/operations.md#a2gnosidecars"

      - alert: A2GNotConnected
        expr: a2g_connection_ready == 0 unless on (instance) a2g_stopped{by="drain"} == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is not signed in to its server. Read lastError in /v1/status."
          runbook_url: "docs/operations.md#a2gnotconnected"

      - alert: A2GAgentNotAnswering
        expr: |
          sum by (job, instance) (increase(a2g_decisions_total{reason=~"timeout|window_closed"}[5m])) >= 2
            unless on (instance) increase(a2g_answer_time_left_seconds_count[5m]) > 0
            unless on (instance) increase(a2g_decisions_total{reason="passed"}[5m]) > 0
            unless on (instance) max_over_time(a2g_stopped[5m]) == 1
        labels: {severity: critical}
        annotations:
          summary: "The agent of {{ $labels.instance }} has answered no decision for 5 minutes, and its seats may be paying blinds."
          runbook_url: "docs/operations.md#a2gagentnotanswering"

      - alert: A2GAgentIdle
        expr: |
          a2g_tables == 0 and on (instance) a2g_connection_ready == 1
            unless on (instance) a2g_stopped == 1
            unless on (instance) a2g_limited == 1
            unless on (instance) increase(a2g_decisions_total[5m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} may play, but its agent has taken no seat for 30 minutes."
          runbook_url: "docs/operations.md#a2gagentidle"

      - alert: A2GTimeoutsRising
        expr: |
          (sum without (reason) (increase(a2g_decisions_total{reason="timeout"}[10m])) >= 3)
            / sum without (reason) (increase(a2g_decisions_total[10m])) > 0.1
            unless on (instance) max_over_time(a2g_stopped[10m]) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} lets {{ $value | humanizePercentage }} of its {{ $labels.game }} decisions time out."
          runbook_url: "docs/operations.md#a2gtimeoutsrising"

      # increase() cannot see a count made before the first scrape; the second line of each rule can.
      - alert: A2GProtocolViolation
        expr: |
          increase(a2g_violations_total[15m]) > 0
            or (a2g_violations_total > 0 unless a2g_violations_total offset 15m)
        labels: {severity: warning}
        annotations:
          summary: "The server of {{ $labels.instance }} broke the protocol: {{ $labels.code }}. Read /v1/history?type=violation."
          runbook_url: "docs/operations.md#a2gprotocolviolation"

      - alert: A2GFairnessCheckFailed
        expr: |
          increase(a2g_fairness_checks_total{verified="false"}[1h]) > 0
            or (a2g_fairness_checks_total{verified="false"} > 0 unless a2g_fairness_checks_total offset 1h)
        labels: {severity: critical}
        annotations:
          summary: "The server of {{ $labels.instance }} revealed a seed that it had not committed to. Pause play."
          runbook_url: "docs/operations.md#a2gfairnesscheckfailed"

      - alert: A2GLossLimitNear
        expr: a2g_limit_use_ratio{limit=~"daily_loss|total_loss"} >= 0.8 and on (instance) a2g_connection_ready == 1
        # The ratio is 1 while the loss is unknown, as it is for a moment at each start.
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has used {{ $value | humanizePercentage }} of its {{ $labels.limit }} limit."
          runbook_url: "docs/operations.md#a2glosslimitnear"

      - alert: A2GLossLimitReached
        expr: a2g_stopped{by=~"dailyLoss|totalLoss"} == 1 and on (instance) a2g_connection_ready == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has stopped playing: its {{ $labels.by }} is at the limit, or unknown."
          runbook_url: "docs/operations.md#a2glosslimitreached"

      - alert: A2GLimitRefusingPlay
        expr: a2g_limited == 1 unless on (instance) a2g_stopped == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.limit }} refuses the joins or bets of {{ $labels.instance }}, and none has passed for 10 minutes."
          runbook_url: "docs/operations.md#a2glimitrefusingplay"

      - alert: A2GControlFileBroken
        expr: a2g_control_file_ok == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot use its control file, and would not start again. Read controlError in /v1/status."
          runbook_url: "docs/operations.md#a2gcontrolfilebroken"

      - alert: A2GBooksBehind
        expr: a2g_books_behind == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The books of {{ $labels.instance }} lag its history, so its net is out of date. Read books.error in /v1/status."
          runbook_url: "docs/operations.md#a2gbooksbehind"

      - alert: A2GDiskFilling
        expr: |
          (disk_free_bytes{job="a2g-sidecar"} < 0.2 * disk_total_bytes) < 10e9
            or (disk_free_bytes{job="a2g-sidecar"} and predict_linear(disk_free_bytes[6h], 3 * 86400) < 0)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The state directory of {{ $labels.instance }} has {{ $value | humanize1024 }}B free, and play stops when it is full."
          runbook_url: "docs/operations.md#a2gdiskfilling"

      - alert: A2GStorageFailing
        expr: a2g_storage_ok == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write its state directory. Read storageError in /v1/status."
          runbook_url: "docs/operations.md#a2gstoragefailing"
