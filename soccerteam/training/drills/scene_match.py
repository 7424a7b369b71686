"""An in-process match that is repeatedly reset to a given scene.

The team under test plays on the left, so its frame is the server's. Its players have indices 0 to 10.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from soccerteam.agents.team import Team
from soccerteam.core.records import as_numpy
from soccerteam.formation.home_position import get_home_position
from soccerteam.game.modes import LEFT, NEUTRAL, Mode
from soccerteam.game.pitch import HALF_LENGTH, HALF_WIDTH, PLAYER_COUNT, TEAM_SIZE
from soccerteam.matches.scenario import set_up_scene
from soccerteam.protocol.command import BodyCommandType
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.simulator.referee.fouls import can_kick
from soccerteam.simulator.state import get_player_side
from soccerteam.training.drills.match import DrillMatch

KEEPER, STRIKER, THEIR_KEEPER, THEIR_STRIKER = 0, 10, 11, 21
SCENE_TIME = 1000  # the clock at the start of each scene: far from both ends of the half
SCAN_TURN_COUNT = 6  # turns of 60 degrees, one narrow view each


class SceneMatch(DrillMatch):
    """A match of `team` against `opponent`, started past the kick-off, with a random generator for scenes."""

    def __init__(self, attacker_indices: Team, opponent: Team, seed: int) -> None:
        super().__init__(attacker_indices, opponent, seed)
        self.random = np.random.default_rng([seed, 1])
        self._inactive = np.zeros(PLAYER_COUNT, bool)
        while self.state.mode == Mode.BEFORE_KICK_OFF:
            self.run_cycle()

    def sample_point(self, corner: complex, opposite_corner: complex) -> complex:
        """Return a uniform random point in the rectangle between `corner` and `opposite_corner`."""
        return corner + complex(
            *self.random.random(2) * ((opposite_corner - corner).real, (opposite_corner - corner).imag)
        )

    def sample_direction(self) -> complex:
        """Return a uniform random unit vector."""
        return complex(np.exp(2j * np.pi * self.random.random()))

    def set_scene(
        self, ball: complex, positions: Mapping[int, complex], mode: Mode = Mode.PLAY_ON, side: int = NEUTRAL
    ) -> None:
        """Reset the match to `ball`, `positions` (by player index), and `mode` for `side`, in the server's frame.

        Players not in `positions` stay inactive beside the pitch. The others have full stamina, have scanned all
        directions, and face the ball.
        """
        self.begin_scene()
        state = self.state
        state.time, state.left.goals, state.right.goals = SCENE_TIME, 0, 0
        off_pitch = {
            i: complex(i % TEAM_SIZE - HALF_LENGTH, HALF_WIDTH + 4.0) * get_player_side(i) for i in range(PLAYER_COUNT)
        }
        set_up_scene(self.states, ball, {**off_pitch, **positions}, mode, side, restore_stamina=True)
        for index, player in enumerate(state.players):
            player.tackle_cycles = player.foul_cycles = player.cards = 0
            self._inactive[index] = index not in positions
        for turn in range(SCAN_TURN_COUNT + 2):
            for agent_batch in (self.left.agents, self.right.agents):
                commands = as_numpy(agent_batch.commands)
                commands["action"], commands["direction"] = BodyCommandType.TURN, 60.0 * (0 < turn <= SCAN_TURN_COUNT)
                commands["turn_neck"] = -as_numpy(agent_batch.worlds)["me"]["neck"]
            self.run_cycle()

    def sample_formation_positions(self, ball: complex, attacking_side: int) -> dict[int, complex]:
        """Return both teams' home positions for `ball`, by player index, with up to 2 m of noise per axis.

        The nearest outfield player of `attacking_side` is put at the ball.
        """
        positions = {}
        for runtime in self.runtimes:
            decision_state = runtime.agents.decision_states[0]
            formation = decision_state.config.formation
            shape = formation.attack if runtime.side == attacking_side else formation.defence
            positions[runtime.first_index] = complex(-49.0 * runtime.side)
            for role in range(1, TEAM_SIZE):
                position = get_home_position(
                    formation, shape, decision_state.memory.distribution_rules.fallback, role, ball * runtime.side
                )
                positions[runtime.first_index + role] = position * runtime.side + self.sample_point(-2 - 2j, 2 + 2j)
        attacker_indices = [
            index for index in positions if get_player_side(index) == attacking_side and index % TEAM_SIZE != KEEPER
        ]
        positions[min(attacker_indices, key=lambda index: abs(positions[index] - ball))] = ball - 0.7 * attacking_side
        return positions

    def run_cycles(self, cycle_count: int) -> Iterator[int]:
        """Simulate `cycle_count` cycles. Yield the number of elapsed cycles after the agents' decisions in each."""
        for cycle in range(1, cycle_count + 1):
            for runtime in self.runtimes if self._inactive.any() else ():
                inactive = self._inactive[runtime.first_index : runtime.first_index + TEAM_SIZE]
                as_numpy(runtime.agents.commands)["action"][inactive] = BodyCommandType.NONE
            self.run_cycle()
            yield cycle

    def run_open_play(self, cycle_count: int) -> Iterator[int]:
        """Simulate like `run_cycles`, but stop when the play mode leaves play_on."""
        for cycle in self.run_cycles(cycle_count):
            if self.state.mode != Mode.PLAY_ON:
                return
            yield cycle

    def has_ball(self, index: int) -> bool:
        """Return whether the ball is kickable for the player at `index`."""
        return can_kick(self.state, self.state.players[index])

    @property
    def possession(self) -> int:
        """The side that played the ball last, or has the restart."""
        state, last_toucher = self.state, self.state.referee.touches.last_toucher
        if state.mode == Mode.PLAY_ON:
            return NEUTRAL if last_toucher == NO_PLAYER else get_player_side(last_toucher)
        return int(-state.side if Mode.OFFSIDE <= state.mode <= Mode.ILLEGAL_DEFENSE else state.side)

    @property
    def goal_difference(self) -> int:
        """The left team's goals minus the right team's."""
        return int(self.state.left.goals - self.state.right.goals)

    def start_episode(self, attacking_side: int = LEFT) -> None:
        """Set a random open-play scene with all 22 players, outside the attacking quarter of `attacking_side`."""
        ball = self.sample_point(-30 - 28j, 25 + 28j) * attacking_side
        self.set_scene(ball, self.sample_formation_positions(ball, attacking_side))
