# Every tunable parameter of the team. A file given with --config needs only the keys that it changes.
# Metres and cycles. x points at the opponents' goal, and y to the right when facing it.
# Under `play`, a name in [brackets] is the field's name in the code, where that differs from the key.

play:
  # Lists of seven give a value with the ball at x = -52.5, -35, -17.5, 0, 17.5, 35 and 52.5.
  # Lists of ten are for unums 2 to 11. The distribution fills the lines from the back in that order.
  formation:
    side: [-0.3, 0.3, -0.9, 0.9, 0, -0.5, 0.5, -1, 1, 0.1]  # [lateral_order] within a line, from left to right
    attack:
      # x: the line's position. spacing: between adjacent players.
      # pull [ball_attraction_y]: the fraction of the ball's y that the line follows.
      back: {x: [-45, -39, -27, -14, -4, 0, 2], spacing: [10, 12, 13, 13, 12, 11, 11], pull: 0.25}
      middle: {x: [-36, -27, -13, 2, 18, 31, 38], spacing: [11, 13, 13, 13, 12, 9, 7], pull: 0.35}
      front: {x: [-14, -6, 8, 24, 38, 46, 48], spacing: [20, 22, 22, 21, 18, 11, 7], pull: 0.2}
      depth: [0, 0, 2, 2, -6, 3, 3, 0, 0, 0]  # [x_offsets] ahead of the player's line
    defence:
      back: {x: [-48, -43, -32, -18, -6, -1, 0], spacing: [5, 7, 10, 11, 11, 11, 11], pull: 0.22}
      middle: {x: [-43, -37, -23, -7, 10, 24, 31], spacing: [7, 8, 10, 11, 11, 11, 10], pull: 0.35}
      front: {x: [-24, -19, -9, 6, 22, 36, 42], spacing: [17, 18, 18, 17, 16, 13, 11], pull: 0.22}
      depth: [0, 0, 0, 0, -3, 1, 1, 0, 0, 0]

  # The field evaluator: the value of possession at a point, in goals.
  # The weights are tuned for match results, so they are more optimistic than a calibrated estimate.
  value:                 # [field_evaluator]
    possession: -0.0091  # [possession_value] at any point
    progress: 0.002      # [progress_weight] per metre along x
    goal: 0.85           # [goal_weight] at the opponents' goal
    goal_range: 13       # [goal_decay_distance] distance over which that term decays by a factor of e
    danger: 0.085        # [own_goal_weight] subtracted at our goal
    loss: 0.4            # [loss_weight] cost of losing the ball, as a fraction of its value to the opponents
    room: 0.0011         # [free_time_weight] per cycle before an opponent can arrive
    run: 0.83            # [free_run_weight] fraction of a free run at goal that counts as completed
    shot: 0.588          # [shot_weight] fraction of the next kick's scoring probability that counts

  # The probability that an opponent intercepts a kick: a logistic function of the opponent's lateness, in cycles.
  risk:
    reaction: 1.1        # [reaction_cycles] before the opponent moves
    reach: 0.048         # [tackle_reach] added to the opponent's kickable distance
    sigma: 0.43          # width of the curve
    sigma_doubt: 0.41    # [sigma_per_pos_error] added per metre of the opponent's position error
    sigma_travel: 0.011  # [sigma_per_ball_travel] added per metre of ball travel
    closing_in: 0.28     # [dribble_lead_steps] extra cycles that the opponent gets against a dribble
    expecting_shot: 0.55 # [shot_lead_steps] extra cycles against a shot
    receiver_slack: 0.92 # [receiver_margin_steps] cycles by which our receiver must be early

  on_ball:
    directions: 48       # [pass_direction_count] more is stronger, and slower
    shot: 1.17           # [shot_value] value of a shot that is certain to score
    pace_bonus: 0.078    # [pass_speed_bonus] fraction added to the value of a pass received at full speed
    dribble_bonus: 0.00054
    hold_cost: 0.0065    # per cycle of possession
    loyalty: 0.0041      # [hysteresis] bonus for continuing the last kick or dribble
    call_bonus: 0.002    # [pass_request_bonus] for a pass to the teammate that requested one

  attack:
    roam: 4              # [space_search_radius] around the home position
    offside_margin: 0.18
    power: 62            # [dash_power] off the ball; it rises to 100 in the next two cases
    sprint_near: 20      # [sprint_ball_distance] the home position is within this distance of the ball
    sprint_x: 47         # [sprint_ball_x] the ball is beyond this x

  defence:
    chase_margin: 3      # [intercept_margin_steps] cycles behind the opponent up to which a player still intercepts
    dribble_speed: 0.6   # assumed for the opponents' ball holder
    mark_range: 6.6      # maximum distance from the home position to a marked opponent
    mark_gap: 0.78       # [mark_goal_offset] from the marked opponent towards our goal
    lane_gap: 1.4        # [mark_ball_offset] from the marked opponent towards the ball
    mark_lead: 2.6       # [mark_lead_cycles] by which the marked opponent's position is extrapolated
    line_give: 3.3       # [max_line_retreat] how far a defender follows an opponent behind the back line
    caught_upfield: 3.5  # [sprint_back_distance] a defender this far ahead of its target sprints back
    tackle_chance: 0.56  # [min_tackle_probability]
    foul_distance: 30    # [min_foul_distance] from our goal, for a foul on the ball holder; 200 disables fouls
    power: 66            # [dash_power]

  keeper:                # [goalie]
    depth: 4.3           # [goal_line_distance]
    sweep_margin: 3      # [intercept_margin_steps] lead in cycles required to leave the penalty area

  # Off the ball, the dash power is reduced towards the stamina recovery rate.
  stamina:
    rested: 0.95         # [high_stamina_ratio] fraction of stamina_max at which the reduction starts
    tired: 0.39          # [low_stamina_ratio] fraction at which it is complete
    behind: 0.54         # [low_capacity_ratio] also complete at this fraction of the capacity that the half still needs
    slack: 0.2           # [tolerance_rate] a run's tolerance, per metre between its target and the ball
    marking_slack: 0.077 # [marking_tolerance_rate] the same while marking or blocking

  sight:                 # [view_control]
    focus: 13            # [max_focus_distance] 0 keeps the focus point at the player

  set_plays:
    wait: 24             # [wait_cycles] for teammates to reach their positions
    safe: 0.8            # [min_kick_probability] success probability that the taker waits for

  plans:
    blend: 14            # [blend_radius] distance from a plan's ball within which it offsets the home positions
    attack: 0.7          # [attack_offset_gain] fraction of that offset, and of the learned offsets, used in attack
    defence: 1.0         # [defence_offset_gain] the same in defence
    fit: 13              # [max_distance] the largest constellation distance at which a plan is selected
    set_play_fit: 18     # [set_play_max_distance] the same at a restart
    promise: 1500        # [first_kick_weight] subtracted from that distance per goal of the first kick's current value
    loyalty: 1.5         # [hysteresis] subtracted for the active plan
    credit: 100          # [credit_weight] subtracted per goal of the plan's mean credit per use
    heed: 3              # [signal_max_age] cycles for which the leader's signal decides possession, even without plans
    step_cycles: 25      # [step_timeout] maximum duration of a step
    leash: 10            # [max_deviation] between a planned target and the rule-based one
    marking_leash: 9     # [marking_max_deviation] the same in defence
    mark_bonus: 1.0      # metres subtracted from the marking cost of the plan's assignment
    set_play_leash: 20   # [set_play_max_deviation] the same as max_deviation, at our restarts
    safe: 0.6            # [min_kick_probability] success probability that a planned kick requires
    bonus: 0.07          # for an action that matches the plan, in goals
    # [formation_plan_bonus] lower, as one of the match profile's many plans is usually near the best kick
    picture_bonus: 0.015
    set_play_bonus: 0.1  # at a restart, where all players have had time to agree on the plan
    patience: 12         # [planned_kick_timeout] cycles that a ready taker waits for the planned kick to be feasible

# The formation's learned offsets: false for none, or a file that `train` wrote.
# With true they are those that the team's plans were trained with, or else formation/offsets.yaml.
learned_offsets: true

# Formations by player, which replace `play.formation`: a file, a directory, or a file for each situation.
# See docs/formations.md.
formations: {}

# teamDistribution: how many of the ten outfield players are in the back, middle and front.
coach:
  # The first matching rule applies. See docs/coach.md for the conditions.
  rules:
    - {when: {restart: their_corner_kick}, distribution: [5, 4, 1]}
    - {when: {restart: our_corner_kick}, distribution: [3, 3, 4]}
    - {when: {possession: ours, lead_at_most: -1, cycles_left_at_most: 1000}, distribution: [1, 4, 5]}
    - {when: {possession: ours, ball: back, lead_at_most: -1}, shift: [-1, 0, 1]}  # the back-field attack
    - {when: {lead_at_least: 1, lead_at_most: 1, cycles_left_at_most: 1000}, distribution: [6, 3, 1]}
    - {when: {their_front_at_least: 6}, distribution: [5, 3, 2]}
    - {distribution: [4, 3, 3]}

# Evolution during the match. See docs/live.md for the benefit and cost of each option.
live:
  scouting: false        # the coach fits ghosts to the opponents, and uses their forecast
  routes: false          # attackers follow the pheromone path of their own ghosts
  repair: false          # the next ball holder continues to evolve a plan that matches poorly
  mark_bonus: 2          # metres subtracted from the marking cost of the coach's assignment
  route_bonus: 0.004     # for a dribble along the path, in goals
  repair_bonus: 0.015    # for the first kick of a repaired plan, in goals
  repair_misfit: 4       # constellation distance of the nearest stored plan, above which it is repaired
