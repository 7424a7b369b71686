# Three against three on the whole pitch, from a loose ball until a goal. The counts select up to 5 against 5.
left_count: 3
right_count: 3
ball: {x: [-2, 2], y: [-10, 10]}
left_players:
  - {unum: 11, x: [-15, -5], y: [-10, 10]}
  - {unum: 6, x: [-30, -15], y: [-15, 15]}
  - {unum: 1, x: -50}
  - {unum: 2, x: [-35, -25], y: [-15, 15]}
  - {unum: 10, x: [-15, -5], y: [-25, 25]}
right_players:
  - {unum: 11, x: [5, 15], y: [-10, 10]}
  - {unum: 6, x: [15, 30], y: [-15, 15]}
  - {unum: 1, x: 50}
  - {unum: 2, x: [25, 35], y: [-15, 15]}
  - {unum: 10, x: [5, 15], y: [-25, 25]}
endings: [goal, conceded]
max_cycles: 600
server: {use_offside: false}
