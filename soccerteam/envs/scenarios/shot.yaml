# One attacker against the goalie.
ball: {x: [30, 38], y: [-12, 12]}
left_players:
  - {unum: 11, x: -0.7, relative_to_ball: true}
right_players:
  - {unum: 1, x: 50, y: [-2, 2]}
endings: [goal, conceded, out, captured, fault]
max_cycles: 100
