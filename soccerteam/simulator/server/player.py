"""A player's connection. Each `on_` method handles one command, and takes its parsed arguments as strings."""

from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.game.senses import ViewWidth
from soccerteam.protocol.clang_grammar import ClangMessage
from soccerteam.protocol.command import BodyCommandType
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.protocol.percept import RefereeMessage
from soccerteam.protocol.requests import parse_real, parse_requests
from soccerteam.simulator import setup
from soccerteam.simulator.server import versions
from soccerteam.simulator.server.audio import AudioChannel, EarSettings
from soccerteam.simulator.server.client import (
    ILLEGAL_FORM_REPLY,
    NO_COMPRESSION_REPLY,
    ClientConnection,
    ConnectionRequest,
)
from soccerteam.simulator.server.context import ServerContext, ServerTeam
from soccerteam.simulator.server.global_messages import format_score
from soccerteam.simulator.server.kernels import CommandCode, dispatch_command
from soccerteam.simulator.server.sensor_buffers import SensorBuffers
from soccerteam.simulator.state import is_playing

COACH_SENDER_NAMES = {LEFT: "online_coach_left", RIGHT: "online_coach_right", NEUTRAL: "coach"}
VIEW_WIDTHS = {view.name.lower(): float(view) for view in ViewWidth}
RED_CARD_PREFIX = RefereeMessage.RED_CARD.name.lower()


class PlayerConnection(ClientConnection):
    """The connection of the player at `index`. Command arguments are in metres and degrees."""

    is_synchronised = True

    def __init__(
        self,
        request: ConnectionRequest,
        version: int,
        context: ServerContext,
        audio: AudioChannel,
        sensor_buffers: SensorBuffers,
        team: ServerTeam,
        index: int,
    ) -> None:
        super().__init__(request, version)
        self._context, self._audio, self._sensor_buffers, self._team = context, audio, sensor_buffers, team
        self.index, self.side, self.unum = index, team.side, index % TEAM_SIZE + 1
        self.log_name = f"{team.name}_{self.unum}"
        self.ear, self.clang_versions = EarSettings(), (0, 0)
        self._coach_texts: list[tuple[int, str]] = []  # side and text, until the next cycle
        self._player_state = context.state.players[index]
        self._sides_by_name = {"our": team.side, "opp": -team.side, "l": LEFT, "left": LEFT, "r": RIGHT, "right": RIGHT}

    def handle_message(self, text: str) -> None:
        self._context.log_received(self.log_name, text)
        for name, arguments in parse_requests(text):
            if self.is_connected:
                COMMAND_HANDLERS[name](self, *arguments)

    def unregister_client(self) -> None:
        if is_playing(self._player_state):
            setup.remove_player(self._context.state, self.index)
        self._context.remove_client(self, f"A player disconnected : ({self._team.name} {self.unum})")

    def notify_referee_message(self, time: int, text: str) -> None:
        super().notify_referee_message(time, text)
        if text.startswith(RED_CARD_PREFIX) and not is_playing(self._player_state):
            self.disconnect()

    def notify_trainer_message(self, text: str) -> None:
        self.notify_coach_text(NEUTRAL, text)

    def notify_coach_text(self, side: int, text: str) -> None:
        self._coach_texts.append((side, text))

    def send_queued_audio(self, has_player_audio: bool) -> None:
        """Send the last cycle's `hear` messages; `has_player_audio` is whether any player said something."""
        while self._coach_texts:
            side, text = self._coach_texts.pop(0)
            self._send_hear(COACH_SENDER_NAMES[side], text)
        if has_player_audio:
            for text in self._audio.format_hear_messages(self.index, self.side, self.ear):
                self.send_text(text)

    def _send_hear(self, sender: str, text: str) -> None:
        self.send_text(f"(hear {self._context.time} {sender} {self.quote_audio(text)})")

    def notify_coach_message(self, side: int, message: ClangMessage) -> None:
        if side == self.side:
            text = message.text if message.is_supported(*self.clang_versions) else "(unsupported_clang)"
            self.send_text(f"(hear {self._context.time} {COACH_SENDER_NAMES[side]} {text})")

    def _dispatch_command(self, code: int, first: float, second: float, flag: bool = False) -> bool:
        return dispatch_command(self._context.states, self.index, int(code), first, second, flag)

    def _dispatch_ball_command(
        self, action: BodyCommandType, power: float, direction: float, foul: bool = False
    ) -> None:
        self._dispatch_command(action, power, direction, foul)
        self._context.broadcast_announcements()

    def _parse_side(self, name: str) -> int | None:
        team = self._context.find_team(name) if name not in self._sides_by_name else None
        return team.side if team else self._sides_by_name.get(name)

    def on_malformed(self) -> None:
        """Reply to a command that does not parse."""
        self.send_text(ILLEGAL_FORM_REPLY)

    def on_done(self) -> None:
        """Mark this cycle as done, in synch mode."""
        self.is_done = True

    def on_bye(self) -> None:
        """Disconnect the player."""
        self.disconnect()

    def on_dash(self, power: str, direction: str | None) -> None:
        """Dash with both legs, with `power` in `direction` from the body."""
        self._dispatch_command(CommandCode.DASH, parse_real(power), parse_real(direction))

    def on_dash_legs(self, *legs: str | None) -> None:
        """Dash with each leg separately; `legs` is two triples of leg name, power and direction."""
        for leg, power, direction in (legs[:3], legs[3:]):
            if leg:
                self._dispatch_command(
                    CommandCode.DASH_LEFT_LEG if leg[0] == "l" else CommandCode.DASH_RIGHT_LEG,
                    parse_real(power),
                    parse_real(direction),
                )

    def on_turn(self, moment: str) -> None:
        """Turn the body by `moment`, reduced by inertia."""
        self._dispatch_command(BodyCommandType.TURN, 0.0, parse_real(moment))

    def on_kick(self, power: str, direction: str) -> None:
        """Kick with `power` in `direction` from the body."""
        self._dispatch_ball_command(BodyCommandType.KICK, parse_real(power), parse_real(direction))

    def on_long_kick(self, power: str, direction: str) -> None:
        """Ignore the command, as the official server does."""

    def on_tackle(self, power_or_direction: str, foul: str | None) -> None:
        """Tackle in a direction from the body or, below `TACKLE_DIRECTION_VERSION`, straight ahead with a power.

        It is an intentional foul if `foul` is `on` or `true`.
        """
        argument, is_foul = parse_real(power_or_direction), foul in ("on", "true")
        if self.version >= versions.TACKLE_DIRECTION_VERSION:
            self._dispatch_ball_command(BodyCommandType.TACKLE, 0.0, argument, is_foul)
        else:
            self._tackle_with_power(argument, is_foul)

    def _tackle_with_power(self, power: float, is_foul: bool) -> None:
        """Tackle in direction 0, with `max_tackle_power` and the noise temporarily scaled to `power`."""
        params = self._context.state.game.params
        max_power, rand_factor = params.max_tackle_power, params.tackle_rand_factor
        max_back_power = self._context.options.server["max_back_tackle_power"]
        power = min(max(power, -max_back_power), max_power)
        params.max_tackle_power = power
        params.tackle_rand_factor *= abs(power) / (max_power if power > 0.0 else max_back_power) if power else 0.0
        try:
            self._dispatch_ball_command(BodyCommandType.TACKLE, 0.0, 0.0, is_foul)
        finally:
            params.max_tackle_power, params.tackle_rand_factor = max_power, rand_factor

    def on_catch(self, direction: str) -> None:
        """Catch in `direction` from the body."""
        self._dispatch_ball_command(BodyCommandType.CATCH, 0.0, parse_real(direction))

    def on_move(self, x: str, y: str) -> None:
        """Move to (`x`, `y`) in the team's frame, if the play mode allows it."""
        state, player_state = self._context.state, self._player_state
        must_stay_in_own_half = state.mode == Mode.BEFORE_KICK_OFF and state.game.params.forbid_kick_off_offside
        if must_stay_in_own_half and not player_state.acted and parse_real(x) >= -player_state.motion.radius:
            self.send_text("(warning moving_to_opponent_field)")
        if not self._dispatch_command(BodyCommandType.MOVE, parse_real(x), parse_real(y)):
            self.send_text("(error too_many_moves)")

    def on_turn_neck(self, moment: str) -> None:
        """Turn the neck by `moment`."""
        self._dispatch_command(CommandCode.TURN_NECK, 0.0, parse_real(moment))

    def on_change_focus(self, distance_delta: str, direction_delta: str) -> None:
        """Move the focus point by `distance_delta` and `direction_delta`."""
        self._dispatch_command(CommandCode.CHANGE_FOCUS, parse_real(distance_delta), parse_real(direction_delta))

    def on_change_view(self, width: str, quality: str | None) -> None:
        """Set the view `width` and `quality`. With low quality, the command requires an asynchronous sensor."""
        sensor_configs = self._context.players["eyes"]
        if quality != "low" or sensor_configs["is_asynchronous"][self.index]:
            sensor_configs["is_low_quality"][self.index] = quality == "low"
            self._dispatch_command(CommandCode.CHANGE_VIEW, VIEW_WIDTHS[width], 0.0, quality is None)

    def on_synch_see(self) -> None:
        """Switch to the synchronous visual sensor, at high quality."""
        self._player_state.eyes.is_asynchronous = self._player_state.eyes.is_low_quality = False
        self.send_text("(ok synch_see)")

    def on_gaussian_see(self) -> None:
        """Switch to Gaussian distance noise."""
        self._player_state.eyes.is_gaussian = True
        self.send_text("(ok gaussian_see)")

    def on_pointto(self, distance: str | None, direction: str | None) -> None:
        """Point at `distance` and `direction` from the face; a `distance` of None stops pointing."""
        self._dispatch_command(CommandCode.POINTTO, parse_real(distance), parse_real(direction), distance is not None)

    def on_say(self, text: str) -> None:
        """Queue `text` for the players in hearing range."""
        self._audio.add_message(self.index, self.side, text)

    def on_attentionto(self, team: str | None, unum: str) -> None:
        """Give priority to the messages of `unum` of `team`; a `team` of None turns attention off."""
        if team is None:
            self._dispatch_command(CommandCode.ATTENTIONTO, float(NO_PLAYER), 0.0)
        elif (side := self._parse_side(team)) and (
            index := self._context.teams[side].roster.find_player_index(int(unum))
        ) is not None:
            self._dispatch_command(CommandCode.ATTENTIONTO, float(index), 0.0)
            if self.version < versions.QUEUED_AUDIO_VERSION:  # the command is counted, but has no effect
                self._player_state.attention = NO_PLAYER

    def on_ear(self, on_off: str, team: str | None, kind: str | None) -> None:
        """Turn hearing on or off for `team` and `kind` (complete or partial); None selects both."""
        side = self._parse_side(team) if team else None
        if team and side is None:
            self.send_text(f"(error no team with name {team})")
            return
        for letter, sides in (("c", self.ear.complete), ("p", self.ear.partial)):
            if kind is None or kind[0] == letter:
                (sides.update if on_off == "on" else sides.difference_update)([side] if side else [LEFT, RIGHT])

    def on_clang(self, min_version: str, max_version: str) -> None:
        """Store the supported coach language versions, and forward them to the team's coach."""
        self.clang_versions = int(min_version), int(max_version)
        self.send_text("(ok clang (ver {} {}))".format(*self.clang_versions))
        for client in self._context.clients:
            if client.side == self.side and not isinstance(client, PlayerConnection):
                self.report_clang_versions(client)

    def report_clang_versions(self, coach: ClientConnection) -> None:
        """Send this player's coach language versions to `coach`."""
        if coach.version >= versions.CLANG_REPORT_VERSION:
            name = self._context.format_player_name(self.index)
            coach.send_text("(clang (ver {} {} {}))".format(name, *self.clang_versions))

    def on_score(self) -> None:
        """Reply with the score, this team's first."""
        self.send_text(f"(score {self._context.time} {format_score(self._context, self.side)})")

    def on_sense_body(self) -> None:
        """Reply with a `sense_body` message."""
        self.send(self._sensor_buffers.format_sense_body_messages()[self.index])

    def on_compression(self, level: str) -> None:
        """Reply that compression is unsupported; a `level` above 9 is ignored."""
        if int(level) <= 9:
            self.send_text(NO_COMPRESSION_REPLY)


COMMAND_HANDLERS = {
    name.removeprefix("on_"): method for name, method in vars(PlayerConnection).items() if name.startswith("on_")
}
