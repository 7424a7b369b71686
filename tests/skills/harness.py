"""One agent's skills in a noise-free simulator, with a world model that is copied from the true state."""

import cmath
import math
from collections.abc import Mapping

from soccerteam.core.records import allocate, as_numpy, new
from soccerteam.game.modes import LEFT, Mode
from soccerteam.game.params import Game
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.command import Command
from soccerteam.protocol.frame import Frame
from soccerteam.simulator.batch import advance_cycle
from soccerteam.simulator.setup import add_player, create_state
from soccerteam.simulator.state import MovableObject, PlayerState, SimulatorState
from soccerteam.skills.execution import SkillState, execute_intents
from soccerteam.skills.intent import Intent, IntentType, set_intent
from soccerteam.world.intercept_table import update_intercept_table
from soccerteam.world.world_model import WorldModel

AGENT_INDEX = 6
OPPONENT_INDEX = 15
TEAMMATE_INDEX = 8
ABSENT_POS = 200j  # metres: too far to affect any skill
KICKABLE_AREA = 1.085  # metres, for the default player type


def get_angle(vector: complex) -> float:
    """Return the direction of `vector` in degrees."""
    return math.degrees(cmath.phase(vector))


def create_intent(intent_type: IntentType, target: complex = 0j) -> Intent:
    """Return an intent with default options."""
    intent = new(Intent)
    set_intent(intent, int(intent_type), complex(target))
    return intent


class SkillHarness:
    """The agent is on the left team, so the team frame is the server's. `others` maps player indices to positions."""

    def __init__(
        self,
        ball_pos: complex = 20,
        ball_vel: complex = 0,
        pos: complex = 0,
        others: Mapping[int, complex] | None = None,
        is_goalie: bool = False,
    ) -> None:
        game = new(Game)
        game.params.ball_rand = game.params.player_rand = 0.0
        as_numpy(game.types)["kick_rand"] = 0.0
        self.states, self.worlds = create_state(game, 1), allocate(WorldModel, 1)
        self.simulator: SimulatorState = self.states[0]
        self.world: WorldModel = self.worlds[0]
        self.player: PlayerState = self.simulator.players[AGENT_INDEX]
        self.ball: MovableObject = self.simulator.ball
        self.skill_states = allocate(SkillState, 1)
        self.last_commands = allocate(Command, 1)
        self.command: Command = self.last_commands[0]
        self._joined_indices = [AGENT_INDEX, *(others or {})]
        for index, start_pos in {AGENT_INDEX: pos, **(others or {})}.items():
            add_player(self.simulator, index, is_goalie and index == AGENT_INDEX)
            player = self.simulator.players[index]
            player.motion.pos = start_pos
            player.body = player.next_body = 0.0 if index < TEAM_SIZE else 180.0
        self.simulator.mode, self.simulator.refereed = Mode.PLAY_ON, False
        self.ball.pos, self.ball.vel = ball_pos, ball_vel
        self.skill_states[0].view_control.max_focus_dist = 40.0
        self.world.game, self.world.frame_sign, self.world.mode = game, LEFT, Mode.PLAY_ON
        self.world.me.index, self.world.me.goalie, self.world.me.player_type = AGENT_INDEX, is_goalie, game.types[0]
        self.world.me.pose.is_valid = True
        as_numpy(self.world.players)["pos"] = ABSENT_POS
        self.update_world()

    @property
    def ball_dist(self) -> float:
        """The true distance from the agent to the ball, in metres."""
        return abs(self.ball.pos - self.player.motion.pos)

    def update_world(self) -> None:
        """Copy the simulator's state to the world model, and recompute the intercept table."""
        world, me, player = self.world, self.world.me, self.player
        me.pose.pos, me.pose.body, me.vel, me.neck = player.motion.pos, player.body, player.motion.vel, player.neck
        me.stamina, me.effort, me.stamina_capacity = player.stamina, player.effort, player.capacity
        me.frozen_cycles, me.view_width = player.tackle_cycles, player.view_width
        me.focus_point = cmath.rect(player.focus_dist, math.radians(player.focus_dir))
        world.ball.pos, world.ball.vel, world.ball.age, world.ball.vel_age = self.ball.pos, self.ball.vel, 0, 0
        for index in self._joined_indices:
            track, true_player = world.players[index], self.simulator.players[index]
            track.pos, track.body, track.age, track.body_age = true_player.motion.pos, true_player.body, 0, 0
        world.cycle, world.kickable = self.simulator.steps, self.ball_dist < KICKABLE_AREA
        update_intercept_table(world)

    def execute_intent(self, intent: Intent) -> Command:
        """Return the command for `intent`, without advancing the simulator."""
        intents = allocate(Intent, 1)
        intents[0] = intent
        execute_intents(self.worlds, intents, self.skill_states, self.last_commands)
        return self.command

    def advance_simulator(self) -> None:
        """Simulate one cycle with `command`. The other players send nothing."""
        left_commands = allocate(Command, TEAM_SIZE)
        left_commands[AGENT_INDEX] = self.command
        advance_cycle(self.states, left_commands, allocate(Command, TEAM_SIZE), allocate(Frame, 1))

    def run_cycles(self, intent: Intent, cycle_count: int = 1) -> None:
        """Execute `intent` in each of `cycle_count` cycles."""
        for _ in range(cycle_count):
            self.execute_intent(intent)
            self.advance_simulator()
            self.update_world()
