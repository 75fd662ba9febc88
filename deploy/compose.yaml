# A server and its database, reachable from this machine alone. See docs/deploying.md.
name: unoref

services:
  server:
    image: unoref
    pull_policy: never
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command:
      - serve
      - --data=/var/lib/unoref
      - --database=postgresql://unoref@database:5432/unoref
      - --listen=0.0.0.0:8107
      - --http=0.0.0.0:8108
      - --ladder
    environment:
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?put one in deploy/.env}
    ports:
      - 127.0.0.1:8107:8107
      - 127.0.0.1:8108:8108
    volumes:
      - data:/var/lib/unoref
    depends_on:
      database:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - /usr/bin/python3
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8108/healthz")
    restart: unless-stopped
    stop_grace_period: 30s
    init: true
    mem_limit: 8g
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges=true
      # The bots' sandbox makes namespaces, and mounts /proc in them.
      - seccomp=unconfined
      - apparmor=${UNOREF_APPARMOR:-unconfined}
      - systempaths=unconfined

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: unoref
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since a new database answers on its socket before it is ready.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=unoref]
      interval: 5s
      start_period: 1m
    restart: unless-stopped

volumes:
  data:
  database:
