"""The decision state: what the strategies keep between cycles, and their scratch space."""

from enum import IntEnum
from typing import Annotated

from soccerteam.core.records import Array, Record
from soccerteam.formation.distribution import DistributionRule, DistributionRuleList
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE
from soccerteam.knowledge.lookup import NO_PLAN
from soccerteam.knowledge.plan import Constellation, Move
from soccerteam.skills.ball_control import KeepPoints
from soccerteam.strategies.config import PlayConfig
from soccerteam.strategies.evaluation.ball_trajectory import BallTrajectory
from soccerteam.strategies.hints import HintList
from soccerteam.world.world_model import NO_PLAYER_INDEX

# Indices of the action categories. Those below TEAM_SIZE are receiver indices.
SHOT_CATEGORY, HOLD_CATEGORY, CATEGORY_COUNT = TEAM_SIZE, TEAM_SIZE + 1, TEAM_SIZE + 2
PLANNED_KICK_TOLERANCE = 7.0  # metres from a cluster plan's target within which a reception counts as planned


class SkipReason(IntEnum):
    """Why the taker of a restart did not play the planned kick."""

    NONE = 0
    UNREACHABLE = 1  # the receiver would not be at the pass's target in time, or was offside
    UNSAFE = 2  # its probability of success was below `plans.min_kick_probability`
    OUTVALUED = 3  # another kick had a higher expected value


class DecisionStage(IntEnum):
    """The result that `decide_intents` has paused on, so that a user's hook can change it."""

    COMPLETE = 0  # not paused
    HOME_POSITION = 1  # the formation's home positions, before any plan
    FIRST_CANDIDATES = 2  # the shots, and the passes in all directions
    LAST_CANDIDATES = 3  # the passes beside the best one, the dribbles and the hold


class ActionKind(IntEnum):
    """The kind of an on-ball action."""

    SHOT = 0
    PASS = 1
    DRIBBLE = 2
    HOLD = 3


class CandidateStatus(IntEnum):
    """The result of evaluating a candidate."""

    NONE = 0  # it was pruned, or has been listed already
    FEASIBLE = 1
    INTERCEPTED = 2  # its probability of success is below MIN_CANDIDATE_PROBABILITY


class ActivePlan(Record):
    """The plan in execution, with moves converted to the team's frame and slots to player indices."""

    plan_index: int = NO_PLAN
    plan_signal: int  # encodes the plan index, step, mirroring and possession
    pending_signal: int  # the signal sent in this cycle, which teammates hear in the next
    step: int
    step_age: int  # cycles
    frame_sign: float  # 1 for the plan's offence; -1 for its defence, whose frame is rotated by 180 degrees
    mirror: float  # the factor on y: 1 or -1
    mode_change_count: int  # the world model's count when the step was activated
    slot_players: Annotated[Array[int], PLAYER_COUNT]  # the player index in each slot
    mark_targets: Annotated[Array[int], TEAM_SIZE]  # by teammate index: the index of the opponent to mark, or NO_ONE
    has_move: bool  # whether this step has a move for this player
    move: Move
    bonus: float  # goals added to an action that matches `move`
    origin: complex  # this player's position at the start of the step
    ball_origin: complex  # the ball's position at the start of the step
    ball_target: complex  # the ball's planned position at the end of the step
    is_cluster_plan: bool  # the fields below are valid only then
    is_set_up: bool  # in the step before our restart's first kick, in which the players take their positions
    delay: int  # cycles; see `Step.delay`
    home_offsets: Annotated[Array[complex], TEAM_SIZE]  # metres, by teammate index
    extra_mark_range: float  # see `Step`
    extra_power: float


class ActionCandidate(Record):
    """One on-ball action and its evaluation."""

    intent_type: int  # an IntentType
    target: complex  # metres, in the team's frame
    speed: float  # initial ball speed, in metres per cycle
    receiver: int  # a player index: the kicker's for a dribble, NO_ONE for a shot or a hold
    duration: int  # cycles until the next touch
    probability: float  # of success
    success_value: float  # goals
    expected_value: float  # goals


class Candidate(Record):
    """An on-ball action with the terms of its value. The fields up to `state_value` are public, for evaluators."""

    kind: int  # an ActionKind
    receiver: int  # the unum of the receiver of a pass, otherwise 0
    target: complex  # where the ball is next touched, or crosses the goal line
    speed: float  # initial ball speed, in metres per cycle
    cycles: int  # until the state that is evaluated
    probability: float  # of success
    state_value: float  # goals: the field evaluator's value of that state, or for a shot `on_ball.shot_value`
    value_scale: float  # the action's success value is `state_value * value_scale + value_offset`
    value_offset: float
    loss_point: complex  # where the ball would most likely be lost
    loss_cost: float  # goals
    bonus: float  # goals, for matching the last action, a pass request, the plan or a hint
    status: int  # a CandidateStatus
    action: ActionCandidate


CandidateList = Array[Candidate]  # the feasible candidates from its start, and the intercepted ones from its end


class DecisionMemory(Record):
    """What the strategies keep from one cycle to the next."""

    distribution_rules: DistributionRuleList
    active_plan: ActivePlan
    possession_signal: int  # of the last cycle, while this player is the leader and has no plan
    space_offset: complex  # metres from the home position to the selected free space
    space_expiry_cycle: int
    mark_target: int = NO_PLAYER_INDEX  # an opponent's index
    was_offside: bool  # when a teammate last played the ball
    hold_start_cycle: int
    last_on_ball_cycle: int
    last_action: ActionCandidate  # the last on-ball action selected
    last_action_cycle: int
    ready_cycles: int  # cycles spent at the ball before a restart


class DecisionScratch(Record):
    """What the strategies recompute in each cycle that needs it."""

    distribution_rule: DistributionRule  # the active one
    home_positions: Annotated[Array[complex], TEAM_SIZE]  # by teammate index
    move: Move  # the move slot: the target of every off-ball run, set by a plan or by the rule-based positioning
    planned: bool  # whether this cycle's decision came from a plan
    is_planned_sprint: bool  # whether a cluster plan sends this player exactly to the home position, at full power
    planned_rule: DistributionRule  # the distribution of the active cluster plan
    skip_reason: int  # a SkipReason
    best_by_category: Annotated[Array[ActionCandidate], CATEGORY_COUNT]  # filled only while tracing
    best_candidate: ActionCandidate
    current_candidate: ActionCandidate
    current_terms: Candidate  # of `current_candidate`
    feasible_count: int  # in the player's CandidateList
    intercepted_count: int
    stage: int  # a DecisionStage
    home_shift: complex  # metres that the user's hook adds to this player's home position
    touches: KeepPoints
    trajectory: BallTrajectory
    observed_constellation: Constellation  # for plan selection


class DecisionState(Record):
    """All that one player's strategies read and write, apart from the world model, which they only read."""

    config: PlayConfig  # read-only
    tracing: bool  # read-only: whether the search keeps every candidate, instead of pruning
    has_home_hook: bool  # read-only: whether to pause at DecisionStage.HOME_POSITION
    has_evaluator: bool  # read-only: whether to pause at both stages of the search; it requires `tracing`
    hints: HintList
    memory: DecisionMemory
    scratch: DecisionScratch
