"""The full CLang grammar. As on the server, a message is validated and reprinted, with the same irregularities."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from soccerteam.protocol.messages import SExpression, parse_s_expression
from soccerteam.protocol.requests import INTEGER_PATTERN, REAL_PATTERN, SAY_TEXT_PATTERN

SET_MARKER = "@"  # a set in braces is parsed as a list that starts with this token
MAX_DEPTH = 50  # of nested lists
# The productions of each nonterminal. <name> is a symbol, <name>+ is one or more, and any other word is a token regex.
GRAMMAR = {
    "message": "(meta <meta>+) (freeform <text>) (info <token>+) (advice <token>+) (define <definition>+)"
    " (rule <switch>+) (delete <ids>) (unsupported_clang)",
    "meta": "(ver <real>)",
    "token": "(<integer> <condition> <directive>+) (clear)",
    "definition": "(definec <name> <condition>) (defined <name> <directive>) (definer <name> <region>)"
    " (definea <name> <action>) (definerule <id> model|direc <rule>)",
    "rule": "(<condition> <directive>+) (<condition> <rule>+) <ids>",
    "switch": "(on|off <ids>)",
    "ids": "all <id> (<id>+)",
    "directive": "(do|dont our|opp <unums> <action>+) <name>",
    "action": "(pos|home|markl|oline|pass|dribble|clear <region>) (bto|mark|markl|pass|tackle <unums>)"
    " (bto <region> <moves>) (htype <integer>) (shoot|hold|intercept) <name>",
    "condition": "(true|false) (and|or <condition>+) (not <condition>) (bpos <region>) (bowner our|opp <unums>)"
    " (ppos our|opp <unums> <integer> <integer> <region>) (playm <mode>) (unum <variable> <unums>)"
    " (<measure> <relation> <integer>) (<integer> <relation> <measure>) <name>",
    "region": "(null) (quad <point> <point> <point> <point>) (tri <point> <point> <point>) (rec <point> <point>)"
    " (arc <point> <real> <real> <real> <real>) (reg <region>+) <name> <point>",
    "point": "(pt <real> <real>) (pt <real> <real> <point>) (pt ball) (pt our|opp <unum>) (<term>+)",
    "term": r"[-+*/] <point>",
    "unums": f"({SET_MARKER} <unum>+)",
    "moves": f"({SET_MARKER} <move>+)",
    "unum": "<integer> <variable>",
    "variable": "<id> <name>",
}
TOKEN_PATTERNS = {
    "integer": INTEGER_PATTERN,
    "real": REAL_PATTERN,
    "text": f'"{SAY_TEXT_PATTERN}"',
    "name": f'(?=.{{3,10}}$)"{SAY_TEXT_PATTERN}"',
    "id": r"[abe-oqrt-zA-Z_]\w{0,7}",
    "move": "[pdcs]",
    "mode": "bko|time_over|play_on|(ko|ki|fk|ck|gk|gc|ag)_(our|opp)",
    "measure": "time|opp_goals|our_goals|goal_diff",
    "relation": "[<>]=?|[=!]=",
}
KEYWORDS = {"hear", *re.findall(r"(?<![<\w])[a-z_]+", " ".join(GRAMMAR.values()))}
RESERVED_PATTERN = re.compile("|".join([*KEYWORDS, TOKEN_PATTERNS["mode"], TOKEN_PATTERNS["measure"]]))
PRODUCTIONS = {symbol: parse_s_expression(f"({productions})") for symbol, productions in GRAMMAR.items()}
ANY_VERSION = 0
VERSION_7_KEYWORDS = {"meta", "info", "advice", "quad"}
VERSION_8_KEYWORDS = {"rule", "delete", "definerule", "unum", "tri", "rec"}
VERSION_8_ACTIONS = {"pass", "dribble", "clear", "shoot", "hold", "intercept", "tackle"}


class ClangMessage(NamedTuple):
    """A valid CLang message, with `text` as the server reprints it."""

    message_type: str  # the first keyword
    text: str
    versions: set[int]  # the CLang versions that the message requires

    def is_supported(self, min_version: int, max_version: int) -> bool:
        """Return whether a player that declared CLang versions `min_version` to `max_version` receives the message."""
        declared = {version for version in (7, 8) if min_version <= version <= max_version}
        return bool(declared) and self.versions <= declared


def parse_coach_say(command: str, max_freeform_length: int) -> ClangMessage | None:
    """Return the message in `command`, `(say MESSAGE)`, or None if the server would reject it."""
    spaced = re.sub(r'("[^"]*")|[<>=!]=?', lambda match: match[1] or f" {match[0]} ", command)
    tree = parse_s_expression(spaced.replace("{", f"({SET_MARKER} "))
    if SET_MARKER in command or len(tree) != 2 or not _is_within_depth(tree, MAX_DEPTH):
        return None
    parser = _ClangParser()
    text = parser.match_symbol("message", tree[1])
    if text is None or (tree[1][0] == "freeform" and len(tree[1][1]) - 2 > max_freeform_length):
        return None
    return ClangMessage(tree[1][0], text, parser.versions - {ANY_VERSION})


def _is_within_depth(node: Any, max_depth: int) -> bool:
    return isinstance(node, str) or (max_depth > 0 and all(_is_within_depth(child, max_depth - 1) for child in node))


class _ClangParser:
    """Each method returns a node as the server prints it, or None if the node does not match."""

    def __init__(self) -> None:
        self.versions: set[int] = set()  # CLang versions required by the symbols matched so far

    def match_symbol(self, symbol: str, node: Any) -> str | None:
        """Match `node` against `symbol`, a key of GRAMMAR or TOKEN_PATTERNS."""
        if symbol in TOKEN_PATTERNS:
            if _match_token(TOKEN_PATTERNS[symbol], node) is None or (
                symbol == "id" and RESERVED_PATTERN.fullmatch(node)
            ):
                return None
            return f"{float(node):g}" if symbol == "real" else str(int(node) if symbol == "integer" else node)
        for production in PRODUCTIONS[symbol]:
            if isinstance(production, str) and (text := self._match_element(production, node)) is not None:
                return f'"{text}"' if symbol == "condition" else text
            if (
                isinstance(production, list)
                and isinstance(node, list)
                and (parts := self._match_production(production, node))
            ):
                self.versions.add(_get_required_version(symbol, production, parts))
                return FORMATTERS.get(symbol, _format_list)(parts)
        return None

    def _match_element(self, element: str, node: Any) -> str | None:
        return self.match_symbol(element.strip("<>+"), node) if element.startswith("<") else _match_token(element, node)

    def _match_production(self, production: SExpression, nodes: SExpression) -> list[str] | None:
        elements = (
            production + production[-1:] * (len(nodes) - len(production))
            if production[-1].endswith(">+")
            else production
        )
        if len(elements) != len(nodes):
            return None
        parts = []
        for element, node in zip(elements, nodes, strict=True):
            if (text := self._match_element(element, node)) is None:
                return None
            parts.append(text)
        return parts


def _get_required_version(symbol: str, production: SExpression, parts: list[str]) -> int:
    """Return 7, 8 or ANY_VERSION. Version 8 added some keywords, variables, comparisons and arithmetic."""
    unums = parts[1:] if symbol == "unums" else parts[2:] if production[-1] == "<unum>" else []
    has_variables = not all(re.fullmatch(INTEGER_PATTERN, unum) for unum in unums)
    has_arithmetic = production == ["<term>+"] and len(parts) > 1
    keywords = VERSION_8_ACTIONS if symbol == "action" else VERSION_8_KEYWORDS
    if has_variables or has_arithmetic or "<relation>" in production or parts[0] in keywords:
        return 8
    return 7 if parts[0] in VERSION_7_KEYWORDS else ANY_VERSION


def _match_token(pattern: str, node: Any) -> str | None:
    return node if isinstance(node, str) and re.fullmatch(pattern, node, re.ASCII) else None


def _format_list(parts: list[str]) -> str:
    return f"({' '.join(parts)})"


def _format_unum(text: str) -> str:
    return "(null)" if re.fullmatch(INTEGER_PATTERN, text) and not 0 <= int(text) <= 11 else text.strip('"')


def _format_condition(parts: list[str]) -> str:
    """Format a condition. A comparison is reversed if necessary, so that the number is last."""
    if re.fullmatch(INTEGER_PATTERN, parts[0]):
        return _format_list([parts[2], parts[1].translate(str.maketrans("<>", "><")), parts[0]])
    return _format_list(parts)


def _format_point(parts: list[str]) -> str | None:
    """Format a point. Arithmetic gets a pair of parentheses for each operator."""
    if parts[0] == "pt":
        return _format_list(parts)
    if len(parts) % 2 == 0 or any((len(part) == 1) != (index % 2 == 1) for index, part in enumerate(parts)):
        return None
    for operators in ("*/", "+-"):
        rest, parts = parts[1:], parts[:1]
        for operator, operand in zip(rest[::2], rest[1::2], strict=True):
            parts += [_format_list([parts.pop(), operator, operand])] if operator in operators else [operator, operand]
    return parts[0]


FORMATTERS: dict[str, Callable[[list[str]], str | None]] = {
    "message": lambda parts: _format_list(["rule", "".join(parts[1:])] if parts[0] == "rule" else parts),
    "ids": lambda parts: parts[0] if len(parts) == 1 else _format_list(parts),
    "directive": lambda parts: _format_list([*parts[:3], "".join(parts[3:])]),
    "condition": _format_condition,
    "region": lambda parts: _format_list(parts[:4] if parts[0] == "quad" else parts),
    "point": _format_point,
    "unums": lambda parts: f"{{{' '.join(map(_format_unum, parts[:0:-1]))}}}",
    "moves": lambda parts: f"{{{''.join(move for move in 'pdcs' if move in parts)}}}",
}
