"""The episodes of a scenario on the official server. The trainer sets each scene up; the agents only have sensors."""

import dataclasses
import types

import numpy as np

from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.policy_player import PolicyPlayer
from soccerteam.core.errors import UserError
from soccerteam.core.records import as_numpy, assign
from soccerteam.core.workers import run_in_worker
from soccerteam.envs.events import judge_cycle
from soccerteam.envs.records import Event
from soccerteam.envs.scenario import Scenario
from soccerteam.envs.simulation import Simulation
from soccerteam.envs.template import create_agent, list_participants
from soccerteam.game.modes import LEFT, RIGHT, Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.matches.entrants import read_team
from soccerteam.matches.udp.trainer_session import RemotePlayer, TrainerSession, open_trainer_session
from soccerteam.models.policy.absence import remove_absent_tracks
from soccerteam.models.policy.network import Policy
from soccerteam.protocol.command import BodyCommandType
from soccerteam.protocol.frame import NO_PLAYER

OBSERVATION_CYCLES = 10  # before an episode; only the necks move


def play_official_episodes(policy: Policy, scenario: Scenario, simulation: Simulation, episode_count: int) -> list[int]:
    """Return the Event that ends each of `episode_count` episodes. `simulation` has one game, and draws the starts."""
    if scenario.log or not scenario.max_cycles:
        raise UserError("on the official server a scenario needs `max_cycles`, and cannot have `log`")
    team = read_team(scenario.team)
    player_class = types.new_class("Learner", (PolicyPlayer,), {"policy": policy})
    teams = {
        "learner": dataclasses.replace(team, player=player_class, keeper=player_class),
        "team": team,
        "baseline": dataclasses.replace(team, baseline=True),
    }
    agents = {}
    for index, _, control in list_participants(scenario):
        if control not in teams:
            raise UserError(f"on the official server a control must be one of {', '.join(teams)}, got {control!r}")
        agents[index] = create_agent(teams[control], index, simulation.games.states[0].game)

    def play_episodes() -> list[int]:
        players = [RemotePlayer(index, batch.percepts, batch.commands) for index, batch in sorted(agents.items())]
        options = [f"server::{name}={str(value).lower()}" for name, value in scenario.server.items()]
        with open_trainer_session(players, has_referee=True, options=options) as session:
            runner = _EpisodeRunner(session, agents, simulation)
            return [runner.play_episode(scenario) for _ in range(episode_count)]

    return run_in_worker(play_episodes)


class _EpisodeRunner:
    """`agents` are by simulator index, in the order of the participants."""

    def __init__(self, session: TrainerSession, agents: dict[int, AgentBatch], simulation: Simulation) -> None:
        self._session, self._agents, self._simulation = session, agents, simulation
        self._state, self._rules = simulation.games.states[0], simulation.rules[0]
        self._initial_worlds = [as_numpy(batch.worlds).view(np.uint8).copy() for batch in agents.values()]

    def play_episode(self, scenario: Scenario) -> int:
        """Play one episode, which is judged as in process: on a simulator state with the server's positions."""
        state, episode = self._state, self._simulation.games.episodes[0]
        self._simulation.reset_games(None)
        self._set_up_scene()
        if scenario.mode != "play_on":
            self._session.send_trainer_commands(f"(change_mode {scenario.mode}_{scenario.mode_side[0]})")
        ending, announced = Event.NONE.value, next(iter(self._agents.values())).percepts[0].announced
        while ending == Event.NONE:
            previous_mode, previous_ball = state.mode, state.ball.pos
            self._session.exchange_messages()
            self._session.copy_true_positions(state)
            state.mode, state.side = announced.mode, announced.side
            holders = {LEFT: 0, RIGHT: TEAM_SIZE} if announced.goalie_holds_ball else {}
            state.referee.ball_holder = holders.get(announced.side, NO_PLAYER)
            _, ending = judge_cycle(state, self._rules, episode, previous_mode, previous_ball)
            self._run_agents()
        return ending

    def _set_up_scene(self) -> None:
        """Move the objects to their starts, and let agents with empty world models look around."""
        session, state = self._session, self._state
        self._cancel_body_commands()
        session.send_trainer_commands("(change_mode drop_ball)", "(change_mode play_on)", "(recover)")
        session.move_ball(state.ball.pos, 0j)
        for index in self._agents:
            session.move_player(index, state.players[index].motion.pos, state.players[index].body)
        session.exchange_messages()  # its percepts may precede the moves
        for batch, world_bytes in zip(self._agents.values(), self._initial_worlds, strict=True):
            as_numpy(batch.worlds).view(np.uint8)[:] = world_bytes
            percept = batch.percepts[0]
            percept.announced.mode = Mode.PLAY_ON
            me = {"counters": percept.body.counters, "pose": {"is_valid": False}}
            assign(batch.worlds[0], {"cycle": percept.cycle, "me": me})
        for _ in range(OBSERVATION_CYCLES):
            self._cancel_body_commands()
            session.exchange_messages()
            self._run_agents()

    def _cancel_body_commands(self) -> None:
        for batch in self._agents.values():
            assign(batch.commands[0], {"action": BodyCommandType.TURN, "direction": 0.0, "say_message": 0})

    def _run_agents(self) -> None:
        for batch, participant in zip(self._agents.values(), self._rules.participants, strict=False):
            remove_absent_tracks(batch.worlds[0], participant.present_mask)
            batch.think()
