# docker compose up --detach --wait
# docker compose run --rm --no-deps api pmemdash admin setup-link
name: pmemdash

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # rotates, unlike the default

x-app: &app
  <<: *confined
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment: &settings
    PMEMDASH_PUBLIC_URL: ${PMEMDASH_PUBLIC_URL:-http://127.0.0.1:${PMEMDASH_PORT:-8080}}
    PMEMDASH_LOG_FORMAT: ${PMEMDASH_LOG_FORMAT:-json}
    PMEMDASH_LOG_LEVEL: ${PMEMDASH_LOG_LEVEL:-}
    PMEMDASH_LEASE_S: ${PMEMDASH_LEASE_S:-}
    PMEMDASH_PATIENCE_S: ${PMEMDASH_PATIENCE_S:-}
    PMEMDASH_BOOT_PATIENCE_S: ${PMEMDASH_BOOT_PATIENCE_S:-}
    PMEMDASH_OLD_SECRET_KEY: ${PMEMDASH_OLD_SECRET_KEY:-}
  volumes:
    - app-secret:/secrets/app:ro
    - postgres-secret:/secrets/postgres:ro
    - redis-secret:/secrets/redis:ro
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-health: &health
  interval: 30s
  timeout: 15s
  retries: 3
  start_period: 2m

services:
  api:
    <<: *app
    environment:
      <<: *settings
      PMEMDASH_TRUSTED_PROXIES: ${PMEMDASH_TRUSTED_PROXIES:-}
      PMEMDASH_RATE_LIMIT: ${PMEMDASH_RATE_LIMIT:-}
      PMEMDASH_OIDC_ISSUER: ${PMEMDASH_OIDC_ISSUER:-}
      PMEMDASH_OIDC_CLIENT_ID: ${PMEMDASH_OIDC_CLIENT_ID:-}
      PMEMDASH_OIDC_CLIENT_SECRET: ${PMEMDASH_OIDC_CLIENT_SECRET:-}
      PMEMDASH_OIDC_CLIENT_SECRET_FILE: ${PMEMDASH_OIDC_CLIENT_SECRET_FILE:-}
      PMEMDASH_OIDC_SCOPES: ${PMEMDASH_OIDC_SCOPES:-}
      PMEMDASH_OIDC_USERNAME_CLAIM: ${PMEMDASH_OIDC_USERNAME_CLAIM:-}
      PMEMDASH_OIDC_GROUPS_CLAIM: ${PMEMDASH_OIDC_GROUPS_CLAIM:-}
      PMEMDASH_OIDC_ADMIN_GROUPS: ${PMEMDASH_OIDC_ADMIN_GROUPS:-}
      PMEMDASH_OIDC_MEMBER_GROUPS: ${PMEMDASH_OIDC_MEMBER_GROUPS:-}
      PMEMDASH_OIDC_VIEWER_GROUPS: ${PMEMDASH_OIDC_VIEWER_GROUPS:-}
      PMEMDASH_OIDC_NAME: ${PMEMDASH_OIDC_NAME:-}
    ports:
      - ${PMEMDASH_BIND:-127.0.0.1}:${PMEMDASH_PORT:-8080}:8080
    healthcheck:
      <<: *health
      test:
        - CMD
        - python
        - -c
        - import httpx2; httpx2.get("http://127.0.0.1:8080/healthz", trust_env=False).raise_for_status()

  worker:
    <<: *app
    command: [python, -m, pmemdash_workers, worker]
    healthcheck:
      <<: *health
      test: [CMD, python, -m, pmemdash_workers, health, worker]

  ingest:
    <<: *app
    command: [python, -m, pmemdash_workers, ingest]
    cpu_shares: 128 # so that pages come first. A nice value counts only within its container
    healthcheck:
      <<: *health
      test: [CMD, python, -m, pmemdash_workers, health, ingest]

  scheduler:
    <<: *app
    command: [python, -m, pmemdash_workers, scheduler]
    healthcheck:
      <<: *health
      test: [CMD, python, -m, pmemdash_workers, health, scheduler]

  migrate:
    <<: *app
    command: [pmemdash, admin, migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  admin:
    <<: *app
    profiles: [admin] # only for `docker compose run`
    entrypoint: [with-secrets, pmemdash, admin]
    command: [--help]
    restart: "no"
    logging:
      driver: none # its output may be a backup
    volumes:
      - app-secret:/secrets/app # writable, for a new key
      - postgres-secret:/secrets/postgres:ro
    depends_on:
      postgres: { condition: service_healthy }

  make-secrets:
    <<: *confined
    build: .
    entrypoint: [make-secrets]
    network_mode: none
    volumes:
      - app-secret:/secrets/app
      - postgres-secret:/secrets/postgres
      - redis-secret:/secrets/redis

  postgres:
    <<: *confined
    image: postgres:17-trixie # only the major version that wrote the volume can read it
    user: postgres
    restart: unless-stopped
    stop_grace_period: 1m
    shm_size: 256m
    command: [postgres, -c, jit=off, -c, max_connections=300] # each API process and worker may open 25
    environment:
      POSTGRES_USER: pmemdash
      POSTGRES_PASSWORD_FILE: /secrets/postgres/password
      POSTGRES_INITDB_ARGS: --data-checksums --encoding=UTF8 --locale=C.UTF-8
    volumes:
      - postgres-data:/var/lib/postgresql/data
      - postgres-secret:/secrets/postgres:ro
    depends_on:
      make-secrets: { condition: service_completed_successfully }
    healthcheck:
      <<: *health
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, pmemdash]

  redis:
    <<: *confined
    image: redis:8-alpine
    user: redis
    restart: unless-stopped
    # It carries only wake-ups, so it keeps nothing on disk.
    command: [redis-server, /secrets/redis/redis.conf, --save, "", --appendonly, "no"]
    volumes:
      - redis-secret:/secrets/redis:ro
    depends_on:
      make-secrets: { condition: service_completed_successfully }
    healthcheck:
      <<: *health
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$(cat /secrets/redis/password)" redis-cli ping | grep -qx PONG']

volumes:
  postgres-data:
  app-secret:
  postgres-secret:
  redis-secret:
