# The attack shifts to the ball's wing, dribbles along it and crosses.
play:
  formation:
    attack:
      middle: {x: [-35, -25, -10, 7, 24, 37, 43], pull: 0.7}
      front: {spacing: [24, 26, 26, 25, 22, 16, 10], pull: 0.45}
  value: {progress: 0.0025, loss: 0.4}
  on_ball: {dribble_bonus: 0.01}
  plans: {attack: 0, defence: 0}  # no plan or learned offsets
