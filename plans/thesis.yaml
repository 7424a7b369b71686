# The planner's thesis profile. A file given with --config needs only the keys that it changes.
# Lengths are in metres. docs/planner.md explains each key.

evolution:
  population: 100    # chromosomes in each of the four populations
  crossover: 0.3     # probability that a gene comes from the second parent
  mutation: 0.05     # probability that a dx or dy changes
  tournament: 12     # tournament size in parent selection
  patience: 10       # stagnation limit: generations without improvement before the populations are reinitialised
  generations: 500   # maximum generation count per constellation, restarts included

share_with_rivals: false   # whether fitness is shared between the teams too, and not only within each
remedy: none               # or optimistic, archive or novelty

steps: 3
grid: 1.0            # grid spacing of dx, dy and the start positions

reach:               # in one step of 25 cycles
  run: 24.0          # a player accelerates for one cycle, and then covers 1 m per cycle
  kick: 39.0         # the ball starts at 3 m per cycle, with a decay of 0.94

ranges:              # the maximum dx and dy of each primitive strategy
  focus_ball: 1
  move: 24
  pass: 35
  carry_ball: 10
  catch_ball: 1
  shoot_goal: 6
  move_free: 24
  get_ball: 1
  cover_closest: 2

areas:
  focus_radius: 40.0       # around the ball
  shoot_depth: 20.0        # the attackers' shoot area is the defenders' defence area
  shoot_half_width: 20.0

criteria:            # move_in_field is always enabled
  distance_team_goal: {enabled: true, gain: 18.0}    # 30% of the 60 m of three steps
  density_around_ball: {enabled: true, near_players: 4, near_radius: 20.0}
  cover_closest: {enabled: true, distance: 5.0}
  focus_ball: {enabled: true, along: 0.16, across: 0.10}
  pass_distance: {enabled: false, players: 2}
  ball_goal_located: {enabled: false, players: 2}
  cover_goal: {enabled: false, players: 4}
  cover_back_field: {enabled: false, players: 3}

constellations:      # constellations from each scheme per round-robin cycle
  random: 1
  keeper_ball: 0
  kick_off: 0
  throw_in: 0
  free_kick: 0
  corner: 0
  goal_kick: 0
  penalty: 0
