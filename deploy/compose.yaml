# Copy ../.env.example to .env in this folder, set TELEGRAM_BOT_TOKEN and REDIS_PASSWORD, then:
#
#     docker compose up --detach --build
#     docker compose exec bot lingxi-bot check

name: lingxi

x-service: &service
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 20s
  logging:
    driver: local

x-lingxi: &lingxi
  <<: *service
  env_file: .env
  depends_on:
    redis:
      condition: service_healthy
  volumes:
    # For a word list, a font or a model: LINGXI_BLOCKLIST=/etc/lingxi/words.txt
    - ./files:/etc/lingxi:ro

x-redis-url: &redis-url
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env, to the output of openssl rand -hex 24}@redis:6379/0

services:
  bot:
    <<: *lingxi
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      target: bot
    environment:
      <<: *redis-url
      TELEGRAM_BOT_TOKEN: ${TELEGRAM_BOT_TOKEN:?set it in .env, to the token from BotFather}
      LINGXI_WEBHOOK_PORT: 8751
      LINGXI_METRICS_PORT: 8752
    volumes:
      - ./files:/etc/lingxi:ro
      - bot:/data
    ports:
      - 127.0.0.1:${LINGXI_WEBHOOK_PORT:-8751}:8751
      - 127.0.0.1:${LINGXI_METRICS_PORT:-8752}:8752
    # For a proxy on the host: LINGXI_PROXY=http://host.docker.internal:7890
    extra_hosts: ["host.docker.internal:host-gateway"]

  worker:
    <<: *lingxi
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      target: worker
    environment:
      <<: *redis-url
      # A worker has no use for these.
      TELEGRAM_BOT_TOKEN: ""
      LINGXI_WEBHOOK_SECRET: ""

  redis:
    <<: *service
    image: redis:7.4-alpine
    user: redis
    environment:
      # redis-cli reads this name, so the health check needs no argument either.
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    # The settings come on standard input, which keeps the password out of the process list.
    command:
      - sh
      - -c
      - |
        exec redis-server - <<SETTINGS
        requirepass "$$REDISCLI_AUTH"
        appendonly yes
        appendfsync always
        save ""
        maxmemory-policy noeviction
        tcp-keepalive 30
        SETTINGS
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      timeout: 5s
      start_period: 60s

volumes:
  bot:
  redis:
