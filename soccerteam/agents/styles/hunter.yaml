# Modelled on logs of Cyrus2DBase: pressing, low-probability tackles, an offside trap, no marking, and wing dribbles.
play:
  formation:
    attack:
      back: {x: [-44, -35, -26, -15, -6, -1, 1], pull: 0.35}
      middle: {x: [-34, -27, -17, -3, 8, 18, 27], spacing: [9, 10, 10, 10, 10, 10, 10], pull: 0.5}
      front: {x: [-15, -10, -2, 12, 26, 38, 44], spacing: [22, 24, 24, 23, 21, 18, 13], pull: 0.4}
    defence:
      back: {x: [-43, -33, -21, -10, -1, 1, 1], spacing: [7, 8, 10, 11, 12, 12, 12], pull: 0.35}
      middle: {x: [-35, -26, -13, -1, 11, 20, 25], pull: 0.5}
      front: {x: [-17, -9, 0, 9, 22, 32, 40], spacing: [22, 22, 22, 22, 20, 16, 13], pull: 0.35}
  on_ball: {dribble_bonus: 0.01}
  defence: {chase_margin: 3, mark_range: 1, line_give: 0, tackle_chance: 0.5, foul_distance: 1, power: 100}
  plans: {attack: 0, defence: 0}  # no plan or learned offsets
