# Keepers against takers in a square of 20 m, with a reward for each cycle. The counts select up to 5 against 4.
left_count: 3
right_count: 2
right_control: chaser
substitute_control: passer
ball: {x: [-7, -6], y: [-7, -6]}
left_players:
  - {unum: 2, x: -0.5, y: -0.5, relative_to_ball: true}
  - {unum: 3, x: [6, 9], y: [-9, -6]}
  - {unum: 4, x: [6, 9], y: [6, 9]}
  - {unum: 5, x: [-1, 1], y: [-1, 1]}
  - {unum: 6, x: [6, 9], y: [-1, 1]}
right_players:
  - {unum: 2, x: [-10, -7], y: [7, 10]}
  - {unum: 3, x: [-10, -7], y: [7, 10]}
  - {unum: 4, x: [-10, -7], y: [7, 10]}
  - {unum: 5, x: [-10, -7], y: [7, 10]}
region: {x: [-10, 10], y: [-10, 10]}
capture_cycles: 4
rewards: {cycle: 0.1}
endings: [out, captured, fault]
max_cycles: 1000
server: {use_offside: false}
