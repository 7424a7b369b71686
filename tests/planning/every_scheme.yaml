# The thesis profile, with every scheme of constellations.

constellations:
  random: 10
  keeper_ball: 1
  kick_off: 1
  throw_in: 3
  free_kick: 2
  corner: 1
  goal_kick: 1
  penalty: 1
