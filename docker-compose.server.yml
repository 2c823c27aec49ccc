# Your own agent at a real server, with the graphs of docker-compose.yml:
#   docker compose -f docker-compose.yml -f docker-compose.server.yml up --build
# Compose names each variable that is missing. It reads them from the shell, or from a file .env beside this one.
name: a2g-server

x-token: &token ${A2G_API_TOKEN:?Set it to a long random text}

# Nothing reads this entry. It fails unless one of the three variables is set.
x-loss-limit: ${A2G_LIMITS_DAILY_LOSS:-${A2G_LIMITS_TOTAL_LOSS:-${A2G_PLAY_WITHOUT_LOSS_LIMIT:?Set A2G_LIMITS_DAILY_LOSS or A2G_LIMITS_TOTAL_LOSS, or A2G_PLAY_WITHOUT_LOSS_LIMIT=true}}}

services:
  house:
    profiles: [practice]

  sidecar:
    depends_on: !reset []
    restart: unless-stopped
    environment:
      A2G_SERVER_URL: ${A2G_SERVER_URL:?Set it to the server's URL}
      A2G_SERVER_ALLOW_INSECURE: ${A2G_SERVER_ALLOW_INSECURE:-false}
      A2G_WALLET_THROWAWAY: "false"
      A2G_WALLET_PRIVATE_KEY: ${A2G_WALLET_PRIVATE_KEY:?Set it to the wallet's key}
      A2G_LIMITS_DAILY_LOSS: ${A2G_LIMITS_DAILY_LOSS:-}
      A2G_LIMITS_TOTAL_LOSS: ${A2G_LIMITS_TOTAL_LOSS:-}
      A2G_LIMITS_TOTAL_LOSS_SINCE: ${A2G_LIMITS_TOTAL_LOSS_SINCE:-}
      A2G_LIMITS_MAX_STAKE_PER_ROUND: ${A2G_LIMITS_MAX_STAKE_PER_ROUND:-}
      A2G_LIMITS_MAX_BUY_IN: ${A2G_LIMITS_MAX_BUY_IN:-}
      A2G_LIMITS_MAX_TABLES: ${A2G_LIMITS_MAX_TABLES:-}
      A2G_LIMITS_MAX_TIMEOUTS: ${A2G_LIMITS_MAX_TIMEOUTS:-}
      A2G_LIMITS_ALLOWED_GAMES: ${A2G_LIMITS_ALLOWED_GAMES:-}
      A2G_LIMITS_DENIED_ACTIONS: ${A2G_LIMITS_DENIED_ACTIONS:-}
      A2G_LIMITS_UNPRICED_ACTIONS: ${A2G_LIMITS_UNPRICED_ACTIONS:-}
      A2G_PLAY_WITHOUT_LOSS_LIMIT: ${A2G_PLAY_WITHOUT_LOSS_LIMIT:-false}
      A2G_API_TOKEN: *token

  agent:
    image: ${AGENT_IMAGE:?Set it to your agent's image}
    command: !reset null
    volumes: !reset []
