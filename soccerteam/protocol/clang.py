"""teamDistribution in the standard coach language, CLang.

Each token of a message is a condition and up to three `home` directives, one for each line of the formation:

    (9999 (and (true) (bowner our {0})) (do our {2 3 4 5} (home BACK)) (do our {6 7 8} (home MIDDLE)) ...)

A line's region is a third of the pitch, or for the ball-relative form a sector around the ball.
Marking is one more token, with a directive such as `(do our {2} (mark {9}))` for each assignment.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.messages import SExpression, parse_s_expression
from soccerteam.protocol.percept import OURS, THEIRS

ANY = -9  # wildcard for a condition field of Advice
TIME_TO_LIVE = 9999  # cycles; advice stays valid until the next message replaces it
THIRD_REGIONS = (
    "(rec (pt -52.5 -34) (pt -17.5 34))",
    "(rec (pt -17.5 -34) (pt 17.5 34))",
    "(rec (pt 17.5 -34) (pt 52.5 34))",
)
BALL_RELATIVE_REGIONS = ("(arc (pt ball) 10 40 90 180)", "(arc (pt ball) 0 20 0 360)", "(arc (pt ball) 10 40 -90 180)")
TEAM_KEYWORDS = {OURS: "our", THEIRS: "opp"}
RESTART_KEYWORDS = {
    Mode.KICK_OFF: "ko",
    Mode.KICK_IN: "ki",
    Mode.FREE_KICK: "fk",
    Mode.CORNER_KICK: "ck",
    Mode.GOAL_KICK: "gk",
}


class Advice(NamedTuple):
    """A teamDistribution: the field players in each line, and the condition under which it applies."""

    back: int
    middle: int
    front: int
    relative: bool = True  # whether the lines' regions are relative to the ball, or thirds of the pitch
    restart: int = ANY  # a Mode; `side` is then the kicking team
    side: int = ANY  # the team in possession: OURS or THEIRS
    area: int = ANY  # the third that contains the ball: 0, 1 or 2 from our goal


def _build_conditions() -> dict[str, dict[str, int]]:
    """Return a map from each supported CLang condition to the `Advice` fields that it sets."""
    table: dict[str, dict[str, int]] = {"(true)": {}}
    table |= {f"(bpos {region})": {"area": area} for area, region in enumerate(THIRD_REGIONS)}
    for side, team in TEAM_KEYWORDS.items():
        table[f"(bowner {team} {{0}})"] = {"side": side}
        table |= {
            f"(playm {keyword}_{team})": {"restart": mode, "side": side} for mode, keyword in RESTART_KEYWORDS.items()
        }
    return table


CONDITIONS = _build_conditions()


def format_advice(message_type: str, advice: Sequence[Advice], mark_targets: Mapping[int, int] | None = None) -> str:
    """Return the `say` command for `advice` and `mark_targets`, a map from teammate unum to opponent unum.

    `message_type` is `advice` or `info`. Players treat them alike, but the server limits each separately.
    """
    tokens = list(map(_format_advice_token, advice))
    if mark_targets:
        directives = (f"(do our {{{marker}}} (mark {{{target}}}))" for marker, target in mark_targets.items())
        tokens.append(f"({TIME_TO_LIVE} (true) {' '.join(directives)})")
    return f"(say ({message_type} {' '.join(tokens)}))"


def _format_advice_token(advice: Advice) -> str:
    conditions = [text for text, fields in CONDITIONS.items() if fields.items() <= advice._asdict().items()]
    directives, first_unum = [], 2
    for count, region in zip(advice[:3], BALL_RELATIVE_REGIONS if advice.relative else THIRD_REGIONS, strict=True):
        if count:
            directives.append(
                f"(do our {{{' '.join(map(str, range(first_unum, first_unum + count)))}}} (home {region}))"
            )
        first_unum += count
    return f"({TIME_TO_LIVE} (and {' '.join(conditions)}) {' '.join(directives)})"


def parse_advice(message: SExpression) -> list[Advice]:
    """Return the distributions in an `advice` or `info` `message`, as a player receives it.

    Other tokens are skipped.
    """
    conditions = {str(parse_s_expression(text)): fields for text, fields in CONDITIONS.items()}
    line_indices = {
        str(["home", parse_s_expression(region)]): line
        for line, region in enumerate(THIRD_REGIONS + BALL_RELATIVE_REGIONS)
    }
    advice = []
    for token in message[1:] if message[:1] in (["advice"], ["info"]) else []:
        match token:
            case [_, ["and", *parts], *directives] if all(str(part) in conditions for part in parts):
                counts, relative = [0, 0, 0], True
                for directive in directives:
                    match directive:
                        case ["do", "our", list(unums), action] if str(action) in line_indices:
                            relative, line = line_indices[str(action)] >= 3, line_indices[str(action)] % 3
                            counts[line] += len(unums)
                fields = {name: value for part in parts for name, value in conditions[str(part)].items()}
                if sum(counts) == 10:
                    advice.append(Advice(counts[0], counts[1], counts[2], relative, **fields))
    return advice


def parse_mark_targets(message: SExpression) -> dict[int, int]:
    """Return the unconditional `mark` directives in `message`, as a map from teammate unum to opponent unum."""
    unums, mark_targets = {str(unum): unum for unum in range(1, TEAM_SIZE + 1)}, {}
    for token in message[1:]:
        for directive in token[2:] if token[1:2] == [["true"]] else []:
            match directive:
                case ["do", "our", [str(marker)], ["mark", [str(target)]]] if marker in unums and target in unums:
                    mark_targets[unums[marker]] = unums[target]
    return mark_targets
