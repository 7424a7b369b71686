# Set plays of your own:  soccerteam match --left shipped+examples/set_plays.yaml
# Try one by itself:      soccerteam rehearse examples/set_plays.yaml --plan 0
plans:
  - mode: corner_kick               # a short corner, and a pass into the box
    start:
      ball: [51.5, -33]
      offence:
        7: [51.5, -33]
        9: [40, -22, 7]             # x, y, role: this must be our number 7
    steps:
      - offence:
          7: [pass, -11, 6, 9]      # strategy, dx, dy, receiver
          11: [move_free, 5, 5]
      - offence:
          9: [pass, 2, 12, 11]

  - mode: kick_off                  # back to a full-back who has moved up
    cluster: {team: offence, radius: 3}
    distribution: [4, 3, 3]
    start: {ball: [0, 0]}
    steps:
      - delay: 20                   # the set-up
        offence:
          5: [move_free, 6, 0]      # from the home position
      - target: [-10, 20]
        bonus: 0.3
        offence:
          5: [move_free, 6, 0]
