# The parameters that each protocol version receives, by message type.

# Version 7 sends values without names, in this order. parameters.py derives those that are not options.
positional:
  server_param: [
    goal_width, inertia_moment, player_size, player_decay, player_rand, player_weight, player_speed_max,
    player_accel_max, stamina_max, stamina_inc_max, recover_init, recover_dec_thr, recover_min, recover_dec,
    effort_init, effort_dec_thr, effort_min, effort_dec, effort_inc_thr, effort_inc, kick_rand, team_actuator_noise,
    prand_factor_l, prand_factor_r, kick_rand_factor_l, kick_rand_factor_r, ball_size, ball_decay, ball_rand,
    ball_weight, ball_speed_max, ball_accel_max, dash_power_rate, kick_power_rate, kickable_margin, control_radius,
    control_radius_width, maxpower, minpower, maxmoment, minmoment, maxneckmoment, minneckmoment, maxneckang,
    minneckang, visible_angle, visible_distance, wind_dir, wind_force, wind_ang, wind_rand, kickable_area,
    catchable_area_l, catchable_area_w, catch_probability, goalie_max_moves, ckick_margin, offside_active_area_size,
    wind_none, wind_random, say_coach_cnt_max, say_coach_msg_size, clang_win_size, clang_define_win, clang_meta_win,
    clang_advice_win, clang_info_win, clang_mess_delay, clang_mess_per_cycle, half_time, simulator_step, send_step,
    recv_step, sense_body_step, lcm_step, say_msg_size, hear_max, hear_inc, hear_decay, catch_ban_cycle,
    slow_down_factor, use_offside, forbid_kick_off_offside, offside_kick_margin, audio_cut_dist, quantize_step,
    quantize_step_l, unused, unused, unused, unused, unused, unused, unused, coach, coach_w_referee, old_coach_hear,
    send_vi_step, start_goal_l, start_goal_r, fullstate_l, fullstate_r, drop_ball_time,
  ]
  player_param: [
    player_types, subs_max, pt_max, player_speed_max_delta_min, player_speed_max_delta_max,
    stamina_inc_max_delta_factor, player_decay_delta_min, player_decay_delta_max, inertia_moment_delta_factor,
    dash_power_rate_delta_min, dash_power_rate_delta_max, player_size_delta_factor, kickable_margin_delta_min,
    kickable_margin_delta_max, kick_rand_delta_factor, extra_stamina_delta_min, extra_stamina_delta_max,
    effort_max_delta_factor, effort_min_delta_factor,
  ]
  player_type: [
    id, player_speed_max, stamina_inc_max, player_decay, inertia_moment, dash_power_rate, player_size, kickable_margin,
    kick_rand, extra_stamina, effort_max, effort_min,
  ]

# The version that first sends a parameter, where it is above 8. Only monitors and game logs have version 999.
added:
  server_param:
    9: [
      recover_init, auto_mode, kick_off_wait, connect_wait, game_over_wait, team_l_start, team_r_start, keepaway,
      keepaway_length, keepaway_width, keepaway_logging, keepaway_log_dir, keepaway_log_fixed_name, keepaway_log_fixed,
      keepaway_log_dated, keepaway_start, nr_normal_halfs, nr_extra_halfs, penalty_shoot_outs, pen_before_setup_wait,
      pen_setup_wait, pen_ready_wait, pen_taken_wait, pen_nr_kicks, pen_max_extra_kicks, pen_dist_x, pen_random_winner,
      pen_max_goalie_dist_x, pen_allow_mult_kicks, pen_coach_moves_players,
    ]
    11: [ball_stuck_area]
    12: [max_tackle_power, max_back_tackle_power, player_speed_max_min, extra_stamina, synch_see_offset]
    13: [
      extra_half_time, stamina_capacity, max_dash_angle, min_dash_angle, dash_angle_step, side_dash_rate,
      back_dash_rate, max_dash_power, min_dash_power,
    ]
    14: [tackle_rand_factor, foul_detect_probability, foul_exponent, foul_cycles, golden_goal]
    15: [red_card_probability]
    16: [
      illegal_defense_duration, illegal_defense_number, illegal_defense_dist_x, illegal_defense_width, fixed_teamname_l,
      fixed_teamname_r,
    ]
    17: [max_catch_angle, min_catch_angle]
    19: [dist_noise_rate, focus_dist_noise_rate, land_dist_noise_rate, land_focus_dist_noise_rate]
    999: [coach_msg_file, max_monitors]
  player_param:
    12: [allow_mult_default_type]
    14: [
      kick_power_rate_delta_min, kick_power_rate_delta_max, foul_detect_probability_delta_factor,
      catchable_area_l_stretch_min, catchable_area_l_stretch_max,
    ]
  player_type:
    14: [kick_power_rate, foul_detect_probability, catchable_area_l_stretch]
    18: [
      unum_far_length, unum_too_far_length, team_far_length, team_too_far_length, player_max_observation_length,
      ball_vel_far_length, ball_vel_too_far_length, ball_max_observation_length, flag_chg_far_length,
      flag_chg_too_far_length, flag_max_observation_length,
    ]
    19: [dist_noise_rate, focus_dist_noise_rate, land_dist_noise_rate, land_focus_dist_noise_rate]
