# Attackers against defenders and a goalie. left_count and right_count select up to 10 against 11.
left_count: 2
right_count: 2
ball: {x: [22, 30], y: [-15, 15]}
left_players:
  - {unum: 11, x: -0.7, relative_to_ball: true}
  - {unum: 10, x: [22, 30], y: [-20, 20]}
  - {unum: 9, x: [22, 30], y: [-20, 20]}
  - {unum: 8, x: [15, 25], y: [0, 25]}
  - {unum: 7, x: [15, 25], y: [-25, 0]}
  - {unum: 6, x: [10, 20], y: [-10, 10]}
  - {unum: 5, x: [5, 15], y: [10, 30]}
  - {unum: 4, x: [5, 15], y: [-30, -10]}
  - {unum: 3, x: [1, 5], y: [0, 10]}
  - {unum: 2, x: [1, 5], y: [-10, 0]}
right_players:
  - {unum: 1, x: 50, y: [-2, 2]}
  - {unum: 2, x: [36, 42], y: [-8, 8]}
  - {unum: 3, x: [36, 42], y: [-8, 8]}
  - {unum: 4, x: [36, 42], y: [8, 20]}
  - {unum: 5, x: [36, 42], y: [-20, -8]}
  - {unum: 6, x: [32, 36], y: [-8, 8]}
  - {unum: 7, x: [32, 36], y: [8, 20]}
  - {unum: 8, x: [32, 36], y: [-20, -8]}
  - {unum: 9, x: [10, 18], y: [10, 25]}
  - {unum: 10, x: [10, 18], y: [-25, -10]}
  - {unum: 11, x: [5, 15], y: [-10, 10]}
region: {x: [0, 57], y: [-39, 39]}
endings: [goal, conceded, out, captured, fault]
max_cycles: 200
server: {use_offside: false}
