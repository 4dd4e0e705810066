# Two Ladon processes that share their games through PostgreSQL. See docs/deploy.md.

x-ladon: &ladon
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: 20s
  environment:
    LADON_DB: postgresql://ladon@database/ladon
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    LADON_ALLOW_HOST: ${LADON_ALLOW_HOST:-}
    LADON_ALLOW_ORIGIN: ${LADON_ALLOW_ORIGIN:-}
    LADON_KEEP_GAMES: ${LADON_KEEP_GAMES:-}
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy

services:
  one:
    <<: *ladon
    ports:
      - "8000:8000"
  two:
    <<: *ladon
    ports:
      - "8010:8000"
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: ladon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=ladon"]
      interval: 2s
      retries: 30

volumes:
  data:
  database:
