# rcssserver 19's options and their defaults, besides those in soccerteam/game/params.py.
# A default's literal gives the option's type: 1 is an integer, 1.0 a float.
#   implemented: `soccerteam serve` applies it
#   inert:       it only affects a disabled or absent feature, so any value is accepted
#   fixed:       only the default is accepted
server:
  implemented: {
    port: 6000, coach_port: 6001, olcoach_port: 6002, max_monitors: -1, slow_down_factor: 1,
    auto_mode: false, connect_wait: 300, kick_off_wait: 100, game_over_wait: 100, team_l_start: "", team_r_start: "",
    start_goal_l: 0, start_goal_r: 0, coach: false, coach_w_referee: false, fullstate_l: false, fullstate_r: false,
    player_speed_max_min: 0.75, fixed_teamname_l: "", fixed_teamname_r: "",
    clang_advice_win: 1, clang_define_win: 1, clang_del_win: 1, clang_info_win: 1, clang_meta_win: 1, clang_rule_win: 1,
    freeform_send_period: 20, freeform_wait_period: 600, say_coach_cnt_max: 128, say_coach_msg_size: 128,
    say_msg_size: 10,
    game_logging: true, game_log_dir: "./", game_log_dated: true, game_log_fixed: false,
    game_log_fixed_name: rcssserver, game_log_compression: 0, game_log_version: 6,
    text_logging: true, text_log_dir: "./", text_log_dated: true, text_log_fixed: false,
    text_log_fixed_name: rcssserver, text_log_compression: 0, log_date_format: "%Y%m%d%H%M%S-",
    keepaway_start: -1, keepaway_logging: true, keepaway_log_dir: "./",
    keepaway_log_dated: true, keepaway_log_fixed: false, keepaway_log_fixed_name: rcssserver,
  }
  inert: {
    ball_weight: 0.2, player_weight: 60.0, control_radius: 2.0, clang_mess_per_cycle: 1, old_coach_hear: false,
    kick_rand_factor_l: 1.0, kick_rand_factor_r: 1.0, prand_factor_l: 1.0, prand_factor_r: 1.0,
    max_goal_kicks: 3, stopped_ball_vel: 0.01, recv_step: 10, synch_micro_sleep: 1, verbose: false,
    wind_ang: 0.0, wind_dir: 0.0, wind_none: false,
  }
  fixed: {
    simulator_step: 100, send_step: 150, send_vi_step: 100, sense_body_step: 100, synch_offset: 60, synch_see_offset: 0,
    maxmoment: 180.0, minmoment: -180.0, maxneckang: 90.0, minneckang: -90.0, maxneckmoment: 180.0,
    minneckmoment: -180.0, maxpower: 100.0, minpower: -100.0, max_catch_angle: 90.0, min_catch_angle: -90.0,
    max_dash_angle: 180.0, min_dash_angle: -180.0, max_back_tackle_power: 0.0,
    tackle_back_dist: 0.0, recover_init: 1.0,
    dist_noise_rate: 0.0125, focus_dist_noise_rate: 0.0125, land_dist_noise_rate: 0.00125,
    land_focus_dist_noise_rate: 0.00125, landmark_file: "~/.rcssserver-landmark.xml", coach_msg_file: "",
    proper_goal_kicks: false,
    pen_coach_moves_players: true, slowness_on_top_for_left_team: 1.0, slowness_on_top_for_right_team: 1.0,
    team_actuator_noise: false, wind_force: 0.0, wind_rand: 0.0, wind_random: false,
    hear_decay: 1, hear_inc: 1, hear_max: 1, log_times: false, profile: false, record_messages: false, send_comms: false,
  }
player:
  implemented: {
    random_seed: -1, pt_max: 1, subs_max: 3, allow_mult_default_type: false,
    catchable_area_l_stretch_min: 1.0, catchable_area_l_stretch_max: 1.3,
    player_speed_max_delta_min: 0.0, player_speed_max_delta_max: 0.0,
    player_decay_delta_min: -0.1, player_decay_delta_max: 0.1, inertia_moment_delta_factor: 25.0,
    dash_power_rate_delta_min: 0.0, dash_power_rate_delta_max: 0.0, player_size_delta_factor: -100.0,
    new_dash_power_rate_delta_min: -0.0012, new_dash_power_rate_delta_max: 0.0008,
    new_stamina_inc_max_delta_factor: -6000.0,
    kickable_margin_delta_min: -0.1, kickable_margin_delta_max: 0.1, kick_rand_delta_factor: 1.0,
    extra_stamina_delta_min: 0.0, extra_stamina_delta_max: 50.0,
    effort_max_delta_factor: -0.004, effort_min_delta_factor: -0.004,
    kick_power_rate_delta_min: 0.0, kick_power_rate_delta_max: 0.0, foul_detect_probability_delta_factor: 0.0,
  }
  inert: {stamina_inc_max_delta_factor: 0.0}
  fixed: {player_types: 18}
CSVSaver:
  inert: {filename: rcssserver.csv}
  fixed: {save: false}
