"""Rollouts: the real agents play on from a scene, with given plans, as often as needed."""

from collections.abc import Iterator

from cevop.jit import kernel
from cevop.random import seed_state
from soccerteam.agents.team import Team
from soccerteam.core.errors import UserError
from soccerteam.core.records import Array, as_numpy
from soccerteam.formation.distribution import set_distribution_rules
from soccerteam.game.modes import LEFT, NEUTRAL, Mode, is_restart
from soccerteam.game.pitch import PLAYER_COUNT
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.matches.in_process import BEFORE_KICK_OFF, FULL_TIME_PARAMS, Match
from soccerteam.matches.initial_beliefs import initialise_beliefs
from soccerteam.matches.scenario import set_up_scene
from soccerteam.matches.scenes import Frames, find_possessions
from soccerteam.matches.snapshot import MatchSnapshot
from soccerteam.protocol.command import BodyCommandType
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.percept import RefereeMessage
from soccerteam.simulator.referee.mode_changes import queue_announcement
from soccerteam.simulator.state import SimulatorState

PLAY_ON = int(Mode.PLAY_ON)
HALF_CYCLES, MAX_ROLLOUT_CYCLES = 3000, 300  # a scene starts in the first half, early enough to end in it


class RolloutRunner:
    """Plays rollouts of `offence`, on the left, against `defence`. `seed` draws the player types."""

    def __init__(self, offence: Team, defence: Team, seed: int) -> None:
        self.match = match = Match(offence, defence, seed, FULL_TIME_PARAMS)
        while match.mode == BEFORE_KICK_OFF:
            match.run_cycle()
        self._coaches = [runtime.coach for runtime in match.runtimes]
        match.left.coach_driver = match.right.coach_driver = None  # the advice is set with the scene, without a delay
        try:
            self._line_up = self._scene = MatchSnapshot(match)
        except ValueError as error:
            raise UserError(f"rollouts need teams without classes or `live` options: {error}") from error
        self._random = as_numpy(match.states)["random"]

    def load_scene(self, scene: Frames, seed: int) -> None:
        """Start the following rollouts from `scene`, an array of one frame. `seed` draws the errors of the beliefs."""
        match, frame = self.match, scene[0]
        self._line_up.restore_match()
        self._random[0] = seed_state(seed)
        set_up_scene(match.states, frame.ball_pos, {}, Mode(frame.mode), LEFT if is_restart(frame.mode) else NEUTRAL)
        _copy_scene(match.states, scene, bool(find_possessions(scene)["is_held"][0]))
        for runtime, coach in zip(match.runtimes, self._coaches, strict=True):
            initialise_beliefs(match.states, runtime.agents.worlds)
            as_numpy(runtime.agents.commands)["action"] = BodyCommandType.NONE
            if coach:
                coach.announced.goals_left, coach.announced.goals_right = frame.left.goals, frame.right.goals
                rules = as_numpy(runtime.agents.decision_states)["memory"]["distribution_rules"]
                set_distribution_rules(rules[0], coach.advise(int(frame.time)))
                rules[1:] = rules[0]
        self._scene = MatchSnapshot(match)

    def play_cycles(
        self, offence_plans: KnowledgeBase, defence_plans: KnowledgeBase, seed: int, cycle_count: int
    ) -> Iterator[int]:
        """Play the loaded scene with the noise of `seed`. After each cycle, yield the count of open-play cycles so far.

        It ends after `cycle_count` of them, or at the first stoppage after one.
        """
        match, played_count = self.match, 0
        self._scene.restore_match()
        self._random[0] = seed_state(seed, 1)
        match.left.agents.set_plans(offence_plans)
        match.right.agents.set_plans(defence_plans)
        initial_mode = mode = match.mode
        while played_count < cycle_count and (mode == PLAY_ON or (mode == initial_mode and played_count == 0)):
            match.run_cycle()
            mode = match.mode
            played_count += mode == PLAY_ON
            yield played_count


@kernel
def _copy_scene(states: Array[SimulatorState], frames: Array[Frame], is_held: bool) -> None:
    state, frame = states[0], frames[0]
    state.time = min(frame.time % HALF_CYCLES, HALF_CYCLES - MAX_ROLLOUT_CYCLES) + 1
    state.ball.vel = frame.ball_vel
    for i in range(PLAYER_COUNT):
        player, source = state.players[i], frame.players[i]
        player.motion.pos, player.motion.vel = source.pos, source.vel
        player.body = player.next_body = source.body
        player.stamina, player.capacity = source.stamina, source.capacity
    if is_held:
        state.referee.ball_holder = 0
        queue_announcement(state, RefereeMessage.GOALIE_CATCH_BALL, LEFT, 0)
