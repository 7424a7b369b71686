"""Keepaway's three tasks, after Gustafson and Hsu. An episode ends when the ball leaves its box or the taker has it."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Array, Record, allocate, assign
from soccerteam.game.geometry import get_angle, to_unit_vector
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.models.gp.controller import Controller
from soccerteam.models.gp.keepaway import BOX_CORNER, decide_keepaway
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.simulator.referee.fouls import can_kick
from soccerteam.simulator.state import SimulatorState
from soccerteam.skills.ball_search import search_for_ball
from soccerteam.skills.intent import Intent, IntentType, set_intent
from soccerteam.training.gp.scripted_keepaway import decide_scripted_keepaway
from soccerteam.training.gp.simulation import OUTFIELD_UNUM, StartPose, TaskLineup, TaskSimulation
from soccerteam.training.gp.task import TaskPolicy, TrialIterator
from soccerteam.world.world_model import WorldModel

TAKER_INDEX = TEAM_SIZE + OUTFIELD_UNUM - 1
START_JITTER = 1.0  # metres; maximum random offset of a start position along each axis


class KeepawayEpisode(Record):
    """The state of the current episode."""

    corner: complex  # metres; of the box, which is centred on the pitch
    holder: int  # index of the keeper that last had the ball
    last_held_x: float  # metres; the ball's x at that time
    gained_distance: float  # metres along x, by completed passes


@dataclass(frozen=True)
class Task:
    """A keepaway task, with start positions in metres in the server's frame. Its repr is stored in a run's identity."""

    keepers: tuple[complex, ...]
    taker: complex | None
    corner: complex
    home: complex  # target position of the ball
    cycles: int  # maximum episode length
    columns: tuple[str]
    objective_count = 1

    @property
    def lineup(self) -> TaskLineup:
        """The keepers, and the taker if there is one."""
        return TaskLineup(len(self.keepers), None if self.taker is None else OUTFIELD_UNUM)

    def generate_trials(
        self, simulation: TaskSimulation, policy: TaskPolicy, random: np.random.Generator
    ) -> TrialIterator:
        """Yield the score of each episode in `simulation`. A `policy` that is a string selects the scripted team."""
        keeper_count, episodes = len(self.keepers), allocate(KeepawayEpisode, 1)
        keepers, takers = (
            (simulation.worlds[team_slice], simulation.intents[team_slice])
            for team_slice in (slice(keeper_count), slice(keeper_count, None))
        )
        if isinstance(policy, Controller):
            decide_keepers = partial(decide_keepaway, *keepers, policy.assemble_programs(), self.home, self.corner)
        else:
            decide_keepers = partial(decide_scripted_keepaway, *keepers, self.home)
        while True:
            self._reset_episode(simulation, random)
            assign(episodes[0], {"corner": self.corner, "holder": NO_PLAYER, "gained_distance": 0.0})
            cycles = 0
            while cycles < self.cycles and _update_episode(simulation.states, episodes, *takers):
                decide_keepers()
                simulation.step()
                cycles += 1
            yield (cycles if self.columns == HOLD_TIME_COLUMNS else episodes[0].gained_distance,)

    def _reset_episode(self, simulation: TaskSimulation, random: np.random.Generator) -> None:
        """Position the players facing their centroid, and give the ball to a random keeper."""
        starts = np.array([*self.keepers, *([] if self.taker is None else [self.taker])])
        starts += random.uniform(-START_JITTER, START_JITTER, (len(starts), 2)) @ (1, 1j)
        holder = starts[random.integers(len(self.keepers))]
        poses = [StartPose(start, get_angle(starts.mean() - start)) for start in starts]
        simulation.reset_scenario(holder + 0.7 * to_unit_vector(starts.mean() - holder), poses)


HOLD_TIME_COLUMNS, DISTANCE_COLUMNS = ("cycles held",), ("metres gained",)
TASKS = {
    "downfield": Task((-40 - 5j, -40 + 5j), None, 50 + 10j, 45 + 0j, 100, DISTANCE_COLUMNS),
    "defender": Task((-40 - 5j, -40 + 5j), -25 + 0j, 50 + 10j, 45 + 0j, 100, DISTANCE_COLUMNS),
    "box": Task((-8 - 8j, 8 - 8j, 8 + 8j), -8 + 8j, BOX_CORNER, 0j, 600, HOLD_TIME_COLUMNS),
}


@kernel
def _update_episode(
    states: Array[SimulatorState], episodes: Array[KeepawayEpisode], takers: Array[WorldModel], intents: Array[Intent]
) -> bool:
    """Write the takers' intents and score the last cycle. Return whether the episode continues."""
    state, episode, ball = states[0], episodes[0], states[0].ball.pos
    for i in range(len(takers)):
        if not search_for_ball(takers[i], intents[i]):
            set_intent(intents[i], IntentType.INTERCEPT, 0j)
    if abs(ball.real) > episode.corner.real or abs(ball.imag) > episode.corner.imag:
        return False
    for index in range(TEAM_SIZE):
        if can_kick(state, state.players[index]):
            if episode.holder != index and episode.holder != NO_PLAYER:
                episode.gained_distance += ball.real - episode.last_held_x
            episode.holder, episode.last_held_x = index, ball.real
    return not can_kick(state, state.players[TAKER_INDEX])
