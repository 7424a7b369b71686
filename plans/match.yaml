# The planner's match profile. Omitted keys default to thesis.yaml. A --config file overrides both.
# Lengths are in metres, and values are in goals. docs/planner.md explains each key.

evolution: {population: 32, crossover: 0.4, mutation: 0.08, tournament: 4, generations: 30}

ranges: {move: 15, pass: 25, cover_closest: 2}   # a move is measured from the player's home position

criteria:            # the thesis's criteria may be enabled in addition to `worth` and `shape`
  distance_team_goal: {enabled: false}
  density_around_ball: {enabled: false}
  cover_closest: {enabled: false}
  focus_ball: {enabled: false}

constellations: {random: 0, kick_off: 1, throw_in: 3, free_kick: 3, corner: 1, goal_kick: 1}   # without --from

match:
  alternatives: 3        # plans for each constellation, each with different first receivers
  past_champions: 1      # opponents of each chromosome, in addition to the current champion
  last_word: 4           # final generations with the defence frozen
  absolute: false        # whether a plan must end in a shot; see absolute.yaml
  speed: 1.0             # player speed, in metres per cycle
  first_run: 9           # maximum run while the ball travels to its first holder
  restart_run: 25        # maximum run before a set play
  control_cycles: 2      # from receiving the ball to the next kick
  reaction: 2            # subtracted from a defender's run in each step
  doubt: 1.5             # position error of the defenders
  least_chance: 0.3      # minimum success probability of a kick
  trust: 0.5             # weight of the next step's value, against the value of possession before it
  unplanned: 0.7         # fraction of the ball's value retained when the plan has no good next step
  options: 0.6           # weight of the holder's pass options, against the planned sequence
  floor: 0.8             # minimum value of a pass option, as a fraction of the ball position's value
  attack_shape: 0.00005  # cost of formation error, per square metre
  defence_shape: 0.0002
  back_line: 4           # multiplier of that cost in the back line
