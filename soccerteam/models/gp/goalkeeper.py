"""A goalkeeper controller: one tree over the server's basic commands. Positions are relative to the goalkeeper."""

from cevop.gp.language import ACTION, NUMBER, TEST, VECTOR, Language
from cevop.gp.machine import Programs, run
from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.game.geometry import from_polar, norm
from soccerteam.game.modes import Mode
from soccerteam.game.physics import get_reliable_catch_length
from soccerteam.game.pitch import OUR_GOAL, is_in_our_penalty_area
from soccerteam.protocol.percept import OURS
from soccerteam.skills.intent import Intent, IntentType, set_command_intent
from soccerteam.world.world_model import WorldModel

ACT_LANGUAGE = Language(
    ACTION,
    {"ball": VECTOR, "ball-velocity": VECTOR, "goal": VECTOR, "ahead": VECTOR, "velocity": VECTOR}
    | {"distance": NUMBER, "catchable": TEST, "seen": TEST},
    dict.fromkeys(("dash", "turn", "kick", "catch"), VECTOR),  # in the order of the raw-command intent types
)
LANGUAGES = {"act": ACT_LANGUAGE}
ACTIVATION_DISTANCE = 20.0  # metres from the goal; covers the ball positions of all training trials
MAX_SEEN_AGE = 2  # cycles since the last observation, up to which the input `seen` is true


@kernel
def decide_goalkeeper(worlds: Array[WorldModel], intents: Array[Intent], programs: Programs) -> None:
    """Write the goalkeeper's intent from `programs`. The goalkeeper is the last of `worlds` and `intents`."""
    _run_controller(worlds[len(worlds) - 1], intents[len(worlds) - 1], programs)


@kernel
def override_intents(worlds: Array[WorldModel], intents: Array[Intent], programs: Programs) -> None:
    """In play_on, override the goalkeeper's intent while the opponents' ball is near our goal.

    A ball within 2 m but outside the penalty area cannot be caught, and is left to the team's strategy.
    """
    for i in range(len(worlds)):
        world = worlds[i]
        is_threat = world.last_touch_side != OURS and norm(world.ball.pos - OUR_GOAL) < ACTIVATION_DISTANCE
        is_controller_ball = (
            is_in_our_penalty_area(world.ball.pos, 0.0) or norm(world.ball.pos - world.me.pose.pos) > 2.0
        )
        if world.me.goalie and world.mode == Mode.PLAY_ON and is_threat and is_controller_ball:
            _run_controller(world, intents[i], programs)


@kernel
def _run_controller(world: WorldModel, intent: Intent, programs: Programs) -> None:
    """Evaluate the tree and write its command to `intent`. A vector of length 1 or more gives full power."""
    self_state, params = world.me, world.game.params
    ball = world.ball.pos - self_state.pose.pos
    catchable = norm(ball) <= get_reliable_catch_length(params, self_state.player_type) and is_in_our_penalty_area(
        world.ball.pos, 0.0
    )
    inputs = (
        ball, world.ball.vel, OUR_GOAL - self_state.pose.pos, from_polar(1.0, self_state.pose.body), self_state.vel,
        complex(norm(ball)), catchable + 0j, (world.ball.age <= MAX_SEEN_AGE) + 0j,
    )  # fmt: skip
    action, vector = run(programs[0], inputs)
    set_command_intent(
        intent,
        IntentType.BARE_DASH.value + action,
        self_state.pose.pos + vector,
        params.maxpower * min(1.0, norm(vector)),
    )
