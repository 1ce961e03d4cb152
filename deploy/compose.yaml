# docs/docker.md says how to start it. Its variables go in a file named .env beside this one.
name: crowdsurvey

x-service: &service
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-app: &app
  <<: *service
  build: {context: .., dockerfile: deploy/Dockerfile, target: app}
  environment:
    CROWDSURVEY_URL: ${CROWDSURVEY_URL:?set it to the public address, as in https://picks.example.org}
    # Only these containers can reach the web server, so any private address is the proxy's.
    CROWDSURVEY_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    DATABASE_URL: postgres://crowdsurvey@postgres:5432/crowdsurvey
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it to a long random text}
    REDIS_URL: redis://redis:6379/0
    # Passed on if they are set.
    EMAIL_URL:
    EMAIL_FROM:
    CROWDSURVEY_LANGUAGE:
    WEB_CONCURRENCY:
  # One folder for all three, which gives them the same generated secret key.
  volumes: ["home:/data"]
  networks: [outside, storage]
  depends_on:
    postgres: {condition: service_healthy}
  stop_grace_period: 30s

# A sweep shows that beat, Redis and a worker are all doing their parts.
x-sweeping: &sweeping
  test: [CMD, crowdsurvey, health]
  interval: 1m
  timeout: 30s
  start_period: 2m

services:
  proxy:
    <<: *service
    build: {context: .., dockerfile: deploy/Dockerfile, target: proxy}
    cap_add: [NET_BIND_SERVICE]
    environment:
      CROWDSURVEY_URL: ${CROWDSURVEY_URL}
      CROWDSURVEY_UPSTREAM: web:8000
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
    networks: [outside]
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/config/"]

  web:
    <<: *app
    command: [crowdsurvey, serve, --only, web, --host, 0.0.0.0, --port, "8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8000/health/ready/")
      interval: 10s
      timeout: 10s
      start_period: 2m

  worker:
    <<: *app
    command: [crowdsurvey, serve, --only, worker]
    healthcheck: *sweeping

  beat:
    <<: *app
    command: [crowdsurvey, serve, --only, beat]
    healthcheck: *sweeping

  postgres:
    <<: *service
    image: postgres:17
    user: postgres
    # An error's details would put a row's values in the log.
    command: [postgres, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: crowdsurvey
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [storage]
    shm_size: 256mb
    stop_grace_period: 1m
    healthcheck:
      # By TCP, because the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, crowdsurvey]
      interval: 5s
      start_period: 1m

  redis:
    <<: *service
    image: redis:8
    user: redis
    # It keeps nothing: the sweep finds its work in the database.
    command: [redis-server, --save, ""]
    networks: [storage]
    healthcheck:
      test: [CMD, redis-cli, ping]

networks:
  # Without IPv6 here, Docker would show every IPv6 visitor as one address of its own.
  outside: {enable_ipv6: true}
  storage: {internal: true}

volumes:
  certificates:
  database:
  home:
