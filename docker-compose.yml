# Play money, with graphs: `docker compose up --build`, then open
#   http://localhost:3000   the dashboard
#   http://localhost:8080   the console (its token is below)
#   http://localhost:9090   Prometheus and the alerts
# For a real server, add docker-compose.server.yml.
name: a2g

x-token: &token ${A2G_API_TOKEN:-play-money-only-token}

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-jar: &jar
  <<: *confined
  build: .
  mem_limit: 384m
  tmpfs: ["/tmp:size=16m"]

services:
  house:
    <<: *jar
    command: [practice]
    environment:
      A2G_PRACTICE_ADDRESS: 0.0.0.0

  sidecar:
    <<: *jar
    depends_on: [house]
    environment:
      A2G_SERVER_URL: http://house:8090
      A2G_SERVER_ALLOW_INSECURE: "true"
      A2G_WALLET_THROWAWAY: "true"
      A2G_LIMITS_DAILY_LOSS: "10000"
      A2G_API_TOKEN: *token
      A2G_NOTIFY_URL: ${A2G_NOTIFY_URL:-}
      A2G_HISTORY_MAX_SIZE: ${A2G_HISTORY_MAX_SIZE:-}
      SERVER_ADDRESS: 0.0.0.0
      MANAGEMENT_SERVER_ADDRESS: 0.0.0.0
    ports: ["127.0.0.1:8080:8080"]
    # Named, so that the history and the books outlast `docker compose down`.
    volumes: ["state:/var/lib/a2g"]
    # Longer than a drain.
    stop_grace_period: 30s

  agent:
    <<: *confined
    image: python:3.13-slim
    depends_on: [sidecar]
    user: "1000:1000"
    init: true
    restart: on-failure
    command: [python3, -u, /agent.py, --rounds, "0"]
    environment:
      A2G_SIDECAR_URL: http://sidecar:8080
      A2G_API_TOKEN: *token
    volumes: ["./examples/agent.py:/agent.py:ro"]

  prometheus:
    image: prom/prometheus:v3.4.1
    configs:
      - {source: prometheus, target: /etc/prometheus/prometheus.yml}
    volumes: ["./helm/a2g-sidecar/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro"]
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.3.1
    depends_on: [prometheus]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/a2g.json
    configs:
      - {source: datasources, target: /etc/grafana/provisioning/datasources/a2g.yaml}
      - {source: dashboards, target: /etc/grafana/provisioning/dashboards/a2g.yaml}
    volumes: ["./helm/a2g-sidecar/files/dashboard.json:/etc/grafana/dashboards/a2g.json:ro"]
    ports: ["127.0.0.1:3000:3000"]

volumes:
  state:

configs:
  prometheus:
    content: |
      global: {scrape_interval: 5s, evaluation_interval: 5s}
      rule_files: [/etc/prometheus/alerts.yaml]
      scrape_configs:
        - job_name: a2g-sidecar
          metrics_path: /actuator/prometheus
          static_configs:
            - targets: ["sidecar:8081"]
  datasources:
    content: |
      apiVersion: 1
      datasources:
        - name: Prometheus
          type: prometheus
          access: proxy
          url: http://prometheus:9090
          isDefault: true
          jsonData: {timeInterval: 5s}
  dashboards:
    content: |
      apiVersion: 1
      providers:
        - name: a2g
          type: file
          options: {path: /etc/grafana/dashboards}
