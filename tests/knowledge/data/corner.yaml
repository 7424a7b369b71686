plans:
  - mode: corner_kick
    start:
      ball: [51.5, -33]
      offence:
        7: [51.5, -33]
        9: [40, -10, 9]
      defence:
        4: [44, -8]
    steps:
      - offence:
          7: [pass, -10, 21, 9]
          11: [move_free, 15, 5]
        defence:
          4: [cover_closest, 1, 0, 9]
      - offence:
          9: [shoot_goal, 0, 5]
