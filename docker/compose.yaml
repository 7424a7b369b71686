# `docker compose up` plays our team against the baseline, and writes the logs and the page to ./logs.
name: soccerteam

x-service: &service
  image: soccerteam
  pull_policy: never  # the service `team` builds it
  init: true
  user: ${RUN_AS:-1000:1000}
  cap_drop: [ALL]

services:
  server:
    <<: *service
    entrypoint: [soccerteam, serve, --host, 0.0.0.0]
    command:
      - server::auto_mode=true
      - server::synch_mode=${SYNCH_MODE:-true}
      - server::half_time=${HALF_TIME:-300}
      - server::nr_extra_halfs=0
      - server::penalty_shoot_outs=false
      - server::connect_wait=2400
      - server::game_over_wait=10
      - server::game_log_dir=/logs
      - server::text_log_dir=/logs
    volumes: &logs
      - ${LOGS:-./logs}:/logs

  team:
    <<: *service
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [team.sh, --host, server, --wait, "120"]

  opponent:
    <<: *service
    command: [team.sh, --host, server, --wait, "120", --baseline]

  report:
    <<: *service
    command: [sh, -c, 'soccerteam analyse "$$(ls -t /logs/*.rcg | head -n 1)"']
    volumes: *logs
    depends_on:
      server:
        condition: service_completed_successfully

networks:
  default:
    internal: true  # no port is published, and there is no outbound route
