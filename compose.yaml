# Onmission on PostgreSQL and Redis. See docs/operating.md.
name: onmission

x-onmission: &onmission
  build: .
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    # Whatever .env says: only this folder is kept.
    ONMISSION_DATA_DIR: /data
    ONMISSION_DATABASE_URL: postgresql://onmission:${POSTGRES_PASSWORD}@postgres:5432/postgres
    ONMISSION_REDIS_URL: redis://redis:6379
  # Shared for the secret key and the embedding model.
  volumes: ["data:/data"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *onmission
    command: ["serve", "--host", "0.0.0.0", "--port", "8000"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: ["CMD", "python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 2m

  clock:
    <<: *onmission
    command: ["worker", "--beat", "--concurrency", "2"]

  worker:
    <<: *onmission
    command: ["worker", "--concurrency", "2"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: onmission
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "onmission"]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds nothing that must be kept.
    command: ["redis-server", "--save", ""]

volumes:
  data:
  postgres:
