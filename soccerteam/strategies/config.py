"""The schema of the `play` config section. agents/team.yaml has the values, and documents each key.

The same classes describe the record that kernels read, so changing a value needs no recompilation.
"""

from typing import Annotated

from msgspec import Meta

from soccerteam.core.yamlfile import Section
from soccerteam.formation.config import FormationConfig
from soccerteam.game.config_types import Cycles, Length, Metres, Power, Probability, Weight

FULL_DASH_POWER = 100.0  # the server's default max_dash_power


class FieldEvaluatorConfig(
    Section,
    frozen=True,
    rename={
        "possession_value": "possession",
        "progress_weight": "progress",
        "goal_weight": "goal",
        "goal_decay_distance": "goal_range",
        "own_goal_weight": "danger",
        "loss_weight": "loss",
        "free_time_weight": "room",
        "free_run_weight": "run",
        "shot_weight": "shot",
    },
):
    """`play.value`: the weights of the field evaluator."""

    possession_value: Weight  # goals
    progress_weight: Weight  # goals per metre
    goal_weight: Weight  # goals
    goal_decay_distance: Length  # metres
    own_goal_weight: Weight  # goals
    loss_weight: Weight  # fraction
    free_time_weight: Weight  # goals per cycle
    free_run_weight: Probability  # fraction
    shot_weight: Probability  # fraction


class InterceptionRiskConfig(
    Section,
    frozen=True,
    rename={
        "reaction_cycles": "reaction",
        "tackle_reach": "reach",
        "sigma_per_pos_error": "sigma_doubt",
        "sigma_per_ball_travel": "sigma_travel",
        "dribble_lead_steps": "closing_in",
        "shot_lead_steps": "expecting_shot",
        "receiver_margin_steps": "receiver_slack",
    },
):
    """`play.risk`: the model of the probability that an opponent intercepts a kick."""

    reaction_cycles: Weight
    tackle_reach: Metres  # metres
    sigma: Length  # cycles
    sigma_per_pos_error: Probability  # cycles per metre
    sigma_per_ball_travel: Probability  # cycles per metre
    dribble_lead_steps: Weight
    shot_lead_steps: Weight
    receiver_margin_steps: Weight


class OnBallConfig(
    Section,
    frozen=True,
    rename={
        "pass_direction_count": "directions",
        "shot_value": "shot",
        "pass_speed_bonus": "pace_bonus",
        "hysteresis": "loyalty",
        "pass_request_bonus": "call_bonus",
    },
):
    """`play.on_ball`: the action search. Values, bonuses and costs are in goals."""

    pass_direction_count: Annotated[int, Meta(ge=1, le=360)]
    shot_value: Weight
    pass_speed_bonus: Weight  # fraction of the pass's value
    dribble_bonus: Weight
    hold_cost: Weight
    hysteresis: Weight
    pass_request_bonus: Weight


class AttackConfig(
    Section,
    frozen=True,
    rename={
        "space_search_radius": "roam",
        "dash_power": "power",
        "sprint_ball_distance": "sprint_near",
        "sprint_ball_x": "sprint_x",
    },
):
    """`play.attack`: positioning while our team has the ball. Distances are in metres."""

    space_search_radius: Length
    offside_margin: Metres
    dash_power: Power
    sprint_ball_distance: Length
    sprint_ball_x: Metres


class DefenceConfig(
    Section,
    frozen=True,
    rename={
        "intercept_margin_steps": "chase_margin",
        "mark_goal_offset": "mark_gap",
        "mark_ball_offset": "lane_gap",
        "mark_lead_cycles": "mark_lead",
        "max_line_retreat": "line_give",
        "sprint_back_distance": "caught_upfield",
        "min_tackle_probability": "tackle_chance",
        "min_foul_distance": "foul_distance",
        "dash_power": "power",
    },
):
    """`play.defence`: intercepting, blocking, marking and tackling. Distances are in metres."""

    intercept_margin_steps: Cycles
    dribble_speed: Length  # metres per cycle
    mark_range: Length
    mark_goal_offset: Metres
    mark_ball_offset: Metres
    mark_lead_cycles: Weight
    max_line_retreat: Metres
    sprint_back_distance: Metres
    min_tackle_probability: Probability
    min_foul_distance: Length
    dash_power: Power


class GoalieConfig(
    Section, frozen=True, rename={"goal_line_distance": "depth", "intercept_margin_steps": "sweep_margin"}
):
    """`play.keeper`: the goalie's positioning and interception."""

    goal_line_distance: Length  # metres
    intercept_margin_steps: Cycles


class StaminaConfig(
    Section,
    frozen=True,
    rename={
        "high_stamina_ratio": "rested",
        "low_stamina_ratio": "tired",
        "low_capacity_ratio": "behind",
        "tolerance_rate": "slack",
        "marking_tolerance_rate": "marking_slack",
    },
):
    """`play.stamina`: stamina management off the ball."""

    high_stamina_ratio: Probability  # of stamina_max
    low_stamina_ratio: Probability  # of stamina_max
    low_capacity_ratio: Annotated[float, Meta(ge=0.0, lt=1.0)]  # of the capacity that the rest of the half needs
    tolerance_rate: Probability  # metres per metre between the target and the ball
    marking_tolerance_rate: Probability  # the same while marking or blocking


class ViewControlConfig(Section, frozen=True, rename={"max_focus_distance": "focus"}):
    """`play.sight`: view control."""

    max_focus_distance: Annotated[float, Meta(ge=0.0, le=40.0)]  # metres


class SetPlayConfig(Section, frozen=True, rename={"wait_cycles": "wait", "min_kick_probability": "safe"}):
    """`play.set_plays`: when a restart is taken."""

    wait_cycles: Cycles
    min_kick_probability: Probability


class PlanExecutionConfig(
    Section,
    frozen=True,
    rename={
        "blend_radius": "blend",
        "attack_offset_gain": "attack",
        "defence_offset_gain": "defence",
        "max_distance": "fit",
        "set_play_max_distance": "set_play_fit",
        "first_kick_weight": "promise",
        "hysteresis": "loyalty",
        "credit_weight": "credit",
        "signal_max_age": "heed",
        "step_timeout": "step_cycles",
        "max_deviation": "leash",
        "marking_max_deviation": "marking_leash",
        "set_play_max_deviation": "set_play_leash",
        "min_kick_probability": "safe",
        "formation_plan_bonus": "picture_bonus",
        "planned_kick_timeout": "patience",
    },
):
    """`play.plans`: plan selection and execution. Distances, deviations and selection costs are in metres."""

    blend_radius: Length
    attack_offset_gain: Weight  # fraction
    defence_offset_gain: Weight  # fraction
    max_distance: Length  # constellation distance
    set_play_max_distance: Length
    first_kick_weight: Annotated[float, Meta(ge=0.0, le=10_000.0)]  # metres per goal
    hysteresis: Weight  # metres
    credit_weight: Annotated[float, Meta(ge=0.0, le=10_000.0)]  # metres per goal
    signal_max_age: Cycles  # cycles
    step_timeout: Cycles  # cycles
    max_deviation: Length
    marking_max_deviation: Length
    mark_bonus: Weight  # metres
    set_play_max_deviation: Length
    min_kick_probability: Probability
    bonus: Weight  # goals
    formation_plan_bonus: Weight  # goals
    set_play_bonus: Weight  # goals
    planned_kick_timeout: Cycles  # cycles


class PlayConfig(
    Section, frozen=True, rename={"field_evaluator": "value", "goalie": "keeper", "view_control": "sight"}
):
    """`play`: all tunable parameters of the strategies."""

    formation: FormationConfig
    field_evaluator: FieldEvaluatorConfig
    risk: InterceptionRiskConfig
    on_ball: OnBallConfig
    attack: AttackConfig
    defence: DefenceConfig
    goalie: GoalieConfig
    stamina: StaminaConfig
    view_control: ViewControlConfig
    set_plays: SetPlayConfig
    plans: PlanExecutionConfig
