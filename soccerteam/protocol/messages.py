"""Pure-Python parsers for the infrequent messages: parameters, player types, the referee and the coach."""

import re
from typing import Any

from soccerteam.core.records import assign, get_field_names
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.game.params import PLAYER_TYPE_COUNT, Game, PlayerType, ServerParams
from soccerteam.protocol.percept import RefereeAnnouncements, RefereeMessage, apply_referee_message

SExpression = list[Any]  # of strings and nested lists
PROTOCOL_VERSION = 19
MAX_PARAMETER_VALUE = 1e9  # magnitude
BUFFER_BYTES = 8192 + 64  # the server adds a header to a coach's longest message when it forwards it
TOKEN_PATTERN = re.compile(r'"[^"]*"|[(){}]|[^\s(){}"\0]+')
SIDES_BY_LETTER = {"l": LEFT, "r": RIGHT}
SIDE_LETTERS = {LEFT: "l", RIGHT: "r"}
REFEREE_MESSAGES: dict[str, Mode | RefereeMessage] = {
    member.name.lower(): member for member in (*Mode, *RefereeMessage)
}
REFEREE_MESSAGE_PATTERN = re.compile(r"(\w+?)(?:_([lr])(?:_(\d{1,4}))?)?")
TEAM_NAME_PATTERN = re.compile(r"[A-Za-z0-9_-]{1,15}")


def parse_s_expression(text: str) -> SExpression:
    """Return the first s-expression in `text`, with quotes kept on strings. A truncated one gives []."""
    stack: list[SExpression] = [[]]
    for token in TOKEN_PATTERN.findall(text):
        if token in "({":
            stack.append([])
        elif token in ")}" and len(stack) > 1:
            expression = stack.pop()
            if len(stack) == 1:
                return expression
            stack[-1].append(expression)
        else:
            stack[-1].append(token)
    return []


def apply_parameters(game: Game, message: SExpression) -> None:
    """Store the values of a `server_param` or `player_type` `message` in `game`. Unknown names are skipped."""
    values = {pair[0]: pair[1] for pair in message[1:] if isinstance(pair, list) and len(pair) == 2}
    record: Any
    if message[0] == "server_param":
        record, names = game.params, get_field_names(ServerParams)
    elif 0 <= int(values["id"]) < PLAYER_TYPE_COUNT:
        record, names = game.types[int(values["id"])], get_field_names(PlayerType)
    else:
        return
    numbers = {name: float(values[name]) for name in values.keys() & names}
    if not all(abs(number) <= MAX_PARAMETER_VALUE for number in numbers.values()):
        raise ValueError(f"a {message[0]} value is out of range: the maximum magnitude is {MAX_PARAMETER_VALUE:g}")
    assign(record, numbers)


def parse_referee_message(text: str) -> tuple[Mode | RefereeMessage, int, int] | None:
    """Parse `text`, such as goal_l_2, as (message type, side, number). Return None if the type is unknown."""
    match = REFEREE_MESSAGE_PATTERN.fullmatch(text)
    if match is None or match[1] not in REFEREE_MESSAGES:
        return None
    return REFEREE_MESSAGES[match[1]], SIDES_BY_LETTER.get(match[2], NEUTRAL), int(match[3] or 0)


def apply_referee_text(announcements: RefereeAnnouncements, text: str) -> bool:
    """Update `announcements` from the referee message `text`. Return False if its type is unknown."""
    if message := parse_referee_message(text):
        apply_referee_message(announcements, int(message[0]), message[1], message[2])
    return message is not None
