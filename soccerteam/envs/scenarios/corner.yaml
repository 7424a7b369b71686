# A corner kick: four attackers against three defenders and the goalie.
mode: corner_kick
ball: {x: 51.5, y: 33}
left_players:
  - {unum: 10, x: 0.5, y: 0.5, relative_to_ball: true}
  - {unum: 11, x: [42, 46], y: [0, 8]}
  - {unum: 9, x: [38, 44], y: [-8, 0]}
  - {unum: 8, x: [38, 44], y: [18, 24]}
right_players:
  - {unum: 1, x: 51, y: [2, 5]}
  - {unum: 2, x: [45, 48], y: [2, 8]}
  - {unum: 3, x: [45, 48], y: [-6, 0]}
  - {unum: 5, x: [44, 48], y: [14, 20]}
region: {x: [0, 57], y: [-39, 39]}
endings: [goal, conceded, out, captured, fault]
max_cycles: 200
