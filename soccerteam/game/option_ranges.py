"""The valid values of the numeric and boolean `server::` and `player::` options."""

from collections.abc import Mapping
from numbers import Real
from typing import NamedTuple

import numpy as np

from soccerteam.core.errors import UserError
from soccerteam.game.params import ServerParams
from soccerteam.game.pitch import HALF_LENGTH, HALF_WIDTH

MAX_VALUE = 1_000_000_000
MAX_PHYSICAL_VALUE = 1000
MIN_DIVISOR = 1e-6  # lower bound of the options that the simulator or the agents divide by


class OptionRange(NamedTuple):
    """A closed interval."""

    low: float
    high: float
    is_integer: bool = False

    def check_value(self, option: str, value: float) -> None:
        """Raise UserError, naming `option`, unless `value` is in the interval."""
        is_number = isinstance(value, Real | np.bool_)
        if is_number and self.low <= value <= self.high and not (self.is_integer and value % 1):
            return
        value_text = str(value).removesuffix(".0") if is_number else repr(value)
        raise UserError(f"{option}: {value_text} is not {self.describe_values()}")

    def describe_values(self) -> str:
        """Return the valid values as a noun phrase for an error message."""
        if self == BOOLEAN:
            return "true or false (1 or 0)"
        return f"a {'whole ' * self.is_integer}number from {self.low} to {self.high}"


BOOLEAN = OptionRange(0, 1, is_integer=True)
FINITE = OptionRange(-MAX_VALUE, MAX_VALUE)
_NAMES_BY_RANGE = {
    BOOLEAN: """
        allow_mult_default_type auto_mode back_passes coach coach_w_referee forbid_kick_off_offside free_kick_faults
        fullstate_l fullstate_r game_log_dated game_log_fixed game_logging golden_goal keepaway keepaway_log_dated
        keepaway_log_fixed keepaway_logging log_times old_coach_hear pen_allow_mult_kicks pen_coach_moves_players
        pen_random_winner penalty_shoot_outs profile proper_goal_kicks record_messages send_comms synch_mode
        team_actuator_noise text_log_dated text_log_fixed text_logging use_offside verbose wind_none wind_random""",
    OptionRange(1, 65535, is_integer=True): "port coach_port olcoach_port",
    OptionRange(-1, 6, is_integer=True): "game_log_version",
    OptionRange(0, 9, is_integer=True): "game_log_compression text_log_compression",
    OptionRange(-1, 2**63 - 1, is_integer=True): "random_seed",
    OptionRange(0, 512, is_integer=True): "say_msg_size",
    OptionRange(1, 1_000_000, is_integer=True): "half_time",
    OptionRange(0, 1_000_000, is_integer=True): "extra_half_time",
    OptionRange(0, 1000, is_integer=True): "nr_normal_halfs nr_extra_halfs pen_nr_kicks pen_max_extra_kicks",
    OptionRange(0, 10_000, is_integer=True): "pen_before_setup_wait pen_setup_wait pen_ready_wait pen_taken_wait",
    OptionRange(1, 1000, is_integer=True): "simulator_step",
    OptionRange(1, MAX_VALUE, is_integer=True): """
        clang_win_size freeform_wait_period player_types send_step send_vi_step sense_body_step slow_down_factor""",
    # A negative value disables the limit.
    OptionRange(-MAX_VALUE, MAX_VALUE, is_integer=True): """
        drop_ball_time goalie_max_moves keepaway_start max_monitors say_coach_cnt_max""",
    OptionRange(0, MAX_VALUE, is_integer=True): """
        catch_ban_cycle clang_advice_win clang_define_win clang_del_win clang_info_win clang_mess_delay
        clang_mess_per_cycle clang_meta_win clang_rule_win connect_wait foul_cycles freeform_send_period game_over_wait
        hear_decay hear_inc hear_max illegal_defense_duration illegal_defense_number kick_off_wait max_goal_kicks
        point_to_ban point_to_duration pt_max recv_step say_coach_msg_size start_goal_l start_goal_r subs_max
        synch_micro_sleep synch_offset synch_see_offset tackle_cycles""",
    OptionRange(0, 1): """
        ball_decay catch_probability effort_dec effort_dec_thr effort_inc effort_inc_thr foul_detect_probability
        player_decay recover_dec recover_dec_thr recover_init recover_min red_card_probability""",
    OptionRange(MIN_DIVISOR, MAX_PHYSICAL_VALUE): """
        back_dash_rate ball_speed_max kickable_margin maxpower player_size quantize_step quantize_step_l tackle_dist
        tackle_width""",
    OptionRange(MIN_DIVISOR, MAX_VALUE): "stamina_max",
    OptionRange(MIN_DIVISOR, 2 * HALF_WIDTH): "goal_width",
    OptionRange(0, HALF_LENGTH): "pen_dist_x",
    OptionRange(0, 360): "dash_angle_step visible_angle",
    OptionRange(0, 180): "max_catch_angle max_dash_angle maxmoment maxneckang maxneckmoment",
    OptionRange(-180, 0): "min_catch_angle min_dash_angle minmoment minneckang minneckmoment",
    OptionRange(-MAX_PHYSICAL_VALUE, 0): "min_dash_power minpower",
    OptionRange(0, MAX_PHYSICAL_VALUE): """
        ball_accel_max ball_rand ball_size catchable_area_l catchable_area_l_stretch_max catchable_area_l_stretch_min
        catchable_area_w ckick_margin dash_power_rate dist_noise_rate effort_init effort_min focus_dist_noise_rate
        inertia_moment kick_power_rate kick_rand land_dist_noise_rate land_focus_dist_noise_rate max_back_tackle_power
        max_dash_power max_tackle_power player_accel_max player_rand player_speed_max player_speed_max_min
        side_dash_rate tackle_back_dist tackle_power_rate tackle_rand_factor""",
    OptionRange(0, MAX_VALUE): """
        audio_cut_dist ball_stuck_area ball_weight control_radius extra_stamina foul_exponent illegal_defense_dist_x
        illegal_defense_width keepaway_length keepaway_width kick_rand_factor_l kick_rand_factor_r
        offside_active_area_size offside_kick_margin pen_max_goalie_dist_x player_weight prand_factor_l prand_factor_r
        slowness_on_top_for_left_team slowness_on_top_for_right_team stamina_inc_max stopped_ball_vel tackle_exponent
        visible_distance""",
}
RANGES = {name: limits for limits, names in _NAMES_BY_RANGE.items() for name in names.split()}


def get_range(name: str) -> OptionRange:
    """Return the range of option `name`. Signed options (`*_delta_*`, `wind_*`, `stamina_capacity`) are not listed."""
    return RANGES.get(name.rpartition("::")[2], FINITE)


def check_server_option(name: str, value: float) -> None:
    """Raise UserError unless `value` is valid for option `name`, whose `server::` prefix is optional."""
    get_range(name).check_value(name if "::" in name else f"server::{name}", value)


def check_server_options(options: Mapping[str, float]) -> None:
    """Check each of `options`, by unprefixed name, and then their combination."""
    for name, value in options.items():
        check_server_option(name, value)
    if not has_periods(options) and not options.get("penalty_shoot_outs", ServerParams.penalty_shoot_outs):
        raise UserError("server::nr_normal_halfs=0 needs extra time or server::penalty_shoot_outs=true")


def has_periods(options: Mapping[str, float]) -> bool:
    """Return whether `options` leave any normal or extra time to play. Missing options have their defaults."""
    normal_count, extra_count, extra_seconds = (
        options.get(name, getattr(ServerParams, name))
        for name in ("nr_normal_halfs", "nr_extra_halfs", "extra_half_time")
    )
    return bool(normal_count or extra_count * extra_seconds)
