# Plays against the league team in OPPONENT_DIR. OPPONENT_IMAGE may name an image with the libraries that it needs.
services:
  opponent:
    image: ${OPPONENT_IMAGE:-soccerteam}
    entrypoint: [bash, /opponent.sh]
    command: [server, "${OPPONENT_SCRIPT:-start}"]
    working_dir: /opponent
    volumes:
      - ./opponent.sh:/opponent.sh:ro
      - ../soccerteam/matches/udp/start_league_team.sh:/start_league_team.sh:ro
      - type: bind
        source: ${OPPONENT_DIR:?set it to the directory of a league team}
        target: /opponent
        read_only: true
        bind:
          create_host_path: false
