# Every tunable of the team. A file given with --config needs only the keys that it changes.
# Metres and cycles. x points at the opponents' goal, and y to the right when facing it.

play:
  # Lists of seven give a value with the ball at x = -52.5, -35, -17.5, 0, 17.5, 35 and 52.5.
  # Lists of ten are for shirts 2 to 11. The distribution fills the lines from the back in that order.
  formation:
    side: [-0.3, 0.3, -0.9, 0.9, 0, -0.5, 0.5, -1, 1, 0.1]  # the order across a line, from left to right
    attack:
      # x: where the line stands. spacing: between neighbours. pull: the share of the ball's y that it follows.
      back: {x: [-45, -39, -27, -14, -4, 0, 2], spacing: [10, 12, 13, 13, 12, 11, 11], pull: 0.25}
      middle: {x: [-36, -27, -13, 2, 18, 31, 38], spacing: [11, 13, 13, 13, 12, 9, 7], pull: 0.35}
      front: {x: [-14, -6, 8, 24, 38, 46, 48], spacing: [20, 22, 22, 21, 18, 11, 7], pull: 0.2}
      depth: [0, 0, 2, 2, -6, 3, 3, 0, 0, 0]  # ahead of his line
    defence:
      back: {x: [-48, -43, -32, -18, -6, -1, 0], spacing: [5, 7, 10, 11, 11, 11, 11], pull: 0.22}
      middle: {x: [-43, -37, -23, -7, 10, 24, 31], spacing: [7, 8, 10, 11, 11, 11, 10], pull: 0.35}
      front: {x: [-24, -19, -9, 6, 22, 36, 42], spacing: [17, 18, 18, 17, 16, 13, 11], pull: 0.22}
      depth: [0, 0, 0, 0, -3, 1, 1, 0, 0, 0]

  # What having the ball at a point is worth, in goals. These are tuned to win, and so are bolder than a forecast.
  value:
    possession: -0.0091  # anywhere
    progress: 0.002      # a metre up the pitch
    goal: 0.85           # at their goal, fading by e for each goal_range
    goal_range: 13
    danger: 0.085        # taken off at our own goal
    loss: 0.4            # losing the ball costs this share of what it is then worth to them
    room: 0.0011         # a cycle before an opponent can arrive
    run: 0.83            # the share of a free run at goal that is counted as made
    shot: 0.588          # the share of the next kick's scoring chance that is counted

  # The chance that an opponent cuts out a kick: a logistic curve of his lateness, in cycles.
  risk:
    reaction: 1.1        # cycles before he moves
    reach: 0.048         # added to his kicking reach, for tackles
    sigma: 0.43          # the width of the curve
    sigma_doubt: 0.41    # more for each metre of doubt about where he is
    sigma_travel: 0.011  # more for each metre that the ball has rolled
    closing_in: 0.28     # cycles that he gains against a dribble
    expecting_shot: 0.55 # and against a shot
    receiver_slack: 0.92 # cycles that our receiver must have in hand

  on_ball:
    directions: 48       # of the fan of passes: more is stronger, and slower
    shot: 1.17           # what a sure shot is worth
    pace_bonus: 0.078    # the share by which a pass is worth more if it is met at full speed
    dribble_bonus: 0.00054
    hold_cost: 0.0065    # for each cycle that I have had the ball
    loyalty: 0.0041      # for finishing the kick or run that I began
    call_bonus: 0.002    # for passing to whoever said "pass to me"

  attack:
    roam: 4              # how far from his place a player looks for space
    offside_margin: 0.18
    power: 62            # of a dash off the ball. It is 100
    sprint_near: 20      # for a place this near to the ball,
    sprint_x: 47         # or with the ball beyond this x

  defence:
    chase_margin: 3      # cycles late that still make a ball worth chasing
    dribble_speed: 0.6   # expected of their holder
    mark_range: 6.6      # how far from his place a player marks
    mark_gap: 0.78       # from his man towards our goal
    lane_gap: 1.4        # and towards the ball
    mark_lead: 2.6       # cycles of his man's run that he allows for
    line_give: 3.3       # how far a defender follows his man behind the line
    caught_upfield: 3.5  # how far ahead of his target a defender sprints back
    tackle_chance: 0.56
    foul_distance: 30    # from our goal, beyond which he risks a foul on the holder; 200 for never
    power: 66

  keeper:
    depth: 4.3           # from the goal line
    sweep_margin: 3      # cycles in hand before he leaves the penalty area

  # Running off the ball slows to what recovery pays for:
  stamina:
    rested: 0.95         # from this share of the full tank
    tired: 0.39          # down to this one,
    behind: 0.54         # or as the reserve falls to this share of what the rest of the half needs
    slack: 0.2           # a player rests this far from his target for each metre between it and the ball,
    marking_slack: 0.077 # or this far if he is marking or blocking

  sight:
    focus: 13            # the farthest that the focus point goes; 0 leaves it at the eye

  set_plays:
    wait: 24             # cycles for teammates to take their places
    safe: 0.8            # the chance of success that a restart waits for

  plans:
    blend: 14            # how far from its own ball a plan still shifts the formation's places
    attack: 0.7          # the share of that shift that is made with the ball
    defence: 1.0         # and without it
    fit: 13              # the worst misfit at which a plan is taken up
    set_play_fit: 18
    promise: 1500        # taken off a plan's misfit for each goal that its first kick is worth here and now
    loyalty: 1.5         # and of the plan that we are already following
    credit: 100          # and for each goal that a use of the plan has earned
    heed: 3              # cycles for which the word of whoever picks the plan settles whose ball it is
    step_cycles: 25      # the longest that a step lasts
    leash: 10            # how far a plan may lead a player from where he would otherwise go
    marking_leash: 9     # the same when they have the ball
    mark_bonus: 1.0      # how much nearer he counts to the man that the plan gives him, when marks are shared out
    set_play_leash: 20   # and at our restarts
    safe: 0.6            # the chance of success that a planned kick needs
    bonus: 0.07          # what following the plan is worth, in goals
    picture_bonus: 0.015 # less for the match profile's: of so many, one is nearly always close to the best kick
    set_play_bonus: 0.1  # the same at a restart, where everyone has had time to agree on it
    patience: 12         # cycles that a taker who is ready waits for a planned kick to come on

# teamDistribution: how many of the ten outfield players are in the back, middle and front.
coach:
  # The first rule that holds is followed. See docs/coach.md for the conditions.
  rules:
    - {when: {restart: their_corner_kick}, distribution: [5, 4, 1]}
    - {when: {restart: our_corner_kick}, distribution: [3, 3, 4]}
    - {when: {possession: ours, lead_at_most: -1, cycles_left_at_most: 1000}, distribution: [1, 4, 5]}
    - {when: {possession: ours, ball: back, lead_at_most: -1}, shift: [-1, 0, 1]}  # the back-field attack
    - {when: {lead_at_least: 1, lead_at_most: 1, cycles_left_at_most: 1000}, distribution: [6, 3, 1]}
    - {when: {their_front_at_least: 6}, distribution: [5, 3, 2]}
    - {distribution: [4, 3, 3]}

# Evolution during the match. See docs/live.md for what each is worth, and what it costs.
live:
  scouting: false        # the coach fits ghosts to the opponents, and goes by their forecast
  routes: false          # attackers follow the pheromone path of their own ghosts
  repair: false          # the next ball holder goes on evolving a plan that fits badly
  mark_bonus: 2          # how much nearer a player counts to the man that the coach gives him
  route_bonus: 0.004     # what a dribble along the path is worth, in goals
  repair_bonus: 0.015    # and the first kick of a repaired plan
  repair_misfit: 4       # of the nearest stored plan, above which it is repaired
