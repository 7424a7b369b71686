"""The state that all connections share: the match, the teams, the logs and the client list."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from soccerteam.core.records import allocate, as_numpy, assign, get_field_names, new
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT
from soccerteam.game.params import Game, ServerParams
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.frame import Frame
from soccerteam.protocol.messages import REFEREE_MESSAGES, SIDE_LETTERS
from soccerteam.protocol.parameters import TYPE_OPTIONS, format_parameter_messages
from soccerteam.protocol.percept import RefereeMessage
from soccerteam.protocol.play_modes import format_play_mode
from soccerteam.simulator import setup
from soccerteam.simulator.coach_queue import CoachMessageQueue
from soccerteam.simulator.player_types import generate_player_types
from soccerteam.simulator.referee.clock import get_period_end_time, start_period
from soccerteam.simulator.server.client import ClientConnection
from soccerteam.simulator.server.logs import ServerLogs
from soccerteam.simulator.server.options import ServerOptions
from soccerteam.simulator.state import WITHOUT_A_TEAM, get_player_side
from soccerteam.simulator.substitutions import TeamRoster

MAX_TEAM_NAME_LENGTH = 15  # characters; a longer fixed team name is truncated
REFEREE_MESSAGE_NAMES = {int(call): word for word, call in REFEREE_MESSAGES.items()}


@dataclass
class ServerTeam:
    """The server's data for one side. `name` is empty until the first player connects."""

    side: int
    roster: TeamRoster
    coach_queue: CoachMessageQueue
    fixed_name: str  # replaces `name` for the opponents, unless empty
    name: str = ""
    coach_name: str = ""
    # the message for each tile, by column and row
    graphics: dict[tuple[int, int], str] = field(default_factory=dict)

    def get_visible_name(self, viewer_side: int) -> str:
        """Return the team name that a client of `viewer_side` receives."""
        return self.fixed_name if self.fixed_name and viewer_side == -self.side else self.name


class ServerContext:
    """The simulator state of a served match, with its options, teams, clients and logs."""

    def __init__(self, options: ServerOptions, seed: int, report: Callable[[str], None]) -> None:
        """`seed` seeds the simulator, and `report` is called with each line of console output."""
        fixed_names = {
            name: options.server[name][:MAX_TEAM_NAME_LENGTH] for name in ("fixed_teamname_l", "fixed_teamname_r")
        }
        options = ServerOptions({**options.server, **fixed_names}, options.player)
        if options.player["random_seed"] < 0:
            options = ServerOptions(options.server, {**options.player, "random_seed": seed})
        self.options, self.report, self.random = options, report, random.Random(seed)
        self.states = setup.create_state(_create_game(options), seed)
        self.state = state = self.states[0]
        state.left.goals, state.right.goals = options.server["start_goal_l"], options.server["start_goal_r"]
        state.refereed = options.server["coach_w_referee"] or not options.server["coach"]
        # Views, since Python reads a record's fields slowly. They have one element, or one for each player.
        self.state_view, self.players = as_numpy(self.states), as_numpy(self.states)["players"][0]
        self._time, self._stoppage, self._announcement_count = (
            self.state_view[name] for name in ("time", "stoppage", "call_count")
        )
        self._goalie_flags = self.players["goalie"]
        self.frames = allocate(Frame, 1)
        self.teams = {
            side: ServerTeam(
                side,
                TeamRoster(state, side, options.player),
                CoachMessageQueue(state, options.server),
                options.server[f"fixed_teamname_{SIDE_LETTERS[side]}"],
            )
            for side in (LEFT, RIGHT)
        }
        # Replaced, never mutated: a client may disconnect during a broadcast.
        self.clients: list[ClientConnection] = []
        self._parameter_messages: dict[int, list[str]] = {}
        self.logs = ServerLogs(options.server)

    @property
    def time(self) -> int:
        """The current cycle."""
        return self._time.item()  # type: ignore[no-any-return]

    @property
    def mode(self) -> str:
        """The play mode's name in the protocol."""
        return format_play_mode(self.state.mode, self.state.side)

    @property
    def team_names(self) -> list[str]:
        """The left and right team names; empty for a team that has not connected."""
        return [team.name for team in self.teams.values()]

    def find_team(self, name: str) -> ServerTeam | None:
        """Return the first team called `name`, or None."""
        return next((team for team in self.teams.values() if team.name == name), None)

    def format_player_name(self, index: int, viewer_side: int = NEUTRAL, is_short: bool = True) -> str:
        """Return the object name of the player at `index` for a client of `viewer_side`.

        It is (p "Left" 1 goalie) if `is_short`, and otherwise (player Left 1).
        """
        team_name = self.teams[LEFT if index < TEAM_SIZE else RIGHT].get_visible_name(viewer_side)
        if not is_short:
            return f"(player {team_name} {index % TEAM_SIZE + 1})"
        return f'(p "{team_name}" {index % TEAM_SIZE + 1}{" goalie" if self._goalie_flags[index] else ""})'

    def get_parameter_messages(self, version: int) -> list[str]:
        """Return the server_param, player_param and player_type messages for protocol `version`."""
        if version not in self._parameter_messages:
            self._parameter_messages[version] = format_parameter_messages(self.state.game, version, *self.options)
        return self._parameter_messages[version]

    def add_client(self, client: ClientConnection, init_messages: list[str]) -> None:
        """Register `client` and send it `init_messages`. A player or coach also receives the substitutions so far."""
        self.clients = [*self.clients, client]
        for text in init_messages:
            client.send_text(text)
        for index in np.flatnonzero(self.players["type_id"]).tolist() if client.side != NEUTRAL else []:
            client.notify_substitution(get_player_side(index), index % TEAM_SIZE + 1, self.players["type_id"][index])

    def remove_client(self, client: ClientConnection, console_message: str) -> None:
        """Unregister `client`, and report `console_message`."""
        self.clients = [other for other in self.clients if other is not client]
        self.report(console_message)

    def log_received(self, sender: str, text: str) -> None:
        """Write `text`, received from `sender`, to the command log."""
        self.logs.add_command_line(self._time.item(), self._stoppage.item(), f"Recv {sender}: {text}")

    def broadcast_announcements(self) -> None:
        """Log and send the queued referee messages. Call this after any operation that may queue one."""
        if not self._announcement_count.item():
            return
        announcements = as_numpy(self.state.calls)[: self._announcement_count.item()].tolist()
        self._announcement_count[0] = 0
        for time, stoppage, call, side, argument in announcements:
            text = _format_announcement(call, side, argument)
            self.logs.add_command_line(time, stoppage, f"(referee {text})")
            for client in self.clients:
                client.notify_referee_message(time, text)

    def start_period(self) -> None:
        """Kick off the next period. This is ignored unless the clock is at the start of a period."""
        state, params = self.state, self.state.game.params
        if params.keepaway:  # which can start at any time, and assigns no player types
            start_period(state)
            self.broadcast_announcements()
            return
        if params.half_time > 0 and state.time != get_period_end_time(params, state.referee.completed_periods):
            return
        if state.time == 0:
            for team in self.teams.values():
                for index in team.roster.assign_remaining_types():
                    self._broadcast_substitution(index, self.players["type_id"][index])
        start_period(state)
        self.broadcast_announcements()
        self.report(f"Kick_off_{'left' if state.side == LEFT else 'right'}")

    def apply_substitution(self, index: int, type_id: int) -> None:
        """Assign `type_id` to the player at `index`, and notify all clients."""
        self.teams[get_player_side(index)].roster.apply_substitution(index, type_id)
        self._broadcast_substitution(index, type_id)

    def _broadcast_substitution(self, index: int, type_id: int) -> None:
        for client in self.clients:
            client.notify_substitution(get_player_side(index), index % TEAM_SIZE + 1, type_id)


def _create_game(options: ServerOptions) -> Game:
    game = new(Game)
    assign(game.params, {name: options.server[name] for name in get_field_names(ServerParams)})
    assign(game.types[0], {name: options.server[option] for option, name in TYPE_OPTIONS.items()})
    generate_player_types(game, np.random.default_rng(options.player["random_seed"]), *options)
    return game


def _format_announcement(call: int, side: int, argument: int) -> str:
    """Return the text of a referee message, such as play_on, kick_in_r or goal_l_2."""
    if (call, argument) == (RefereeMessage.TIME_UP, WITHOUT_A_TEAM):
        return "time_up_without_a_team"
    return "_".join(str(part) for part in (REFEREE_MESSAGE_NAMES[call], SIDE_LETTERS.get(side), argument) if part)
