"""Serialisation and parsing of AgentCom messages.

The grammar leaves its words undefined. Here a word is any run of printable characters without a space, a parenthesis
or a quotation mark, and any other text is written as a JSON string.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

MAX_MESSAGE_BYTES = 1 << 20
MAX_NESTING_DEPTH = 32  # of parentheses
PROPERTIES = frozenset(
    ("ATTRIBUTE", "VALUE", "HAS", "METHOD", "&&", "||", "→", "↔", "<", ">", "!=", "==")
    + ("=", "+=", "-=", "*=", "/=", "+", "-", "*", "/")
)
WORD_PATTERN = re.compile(r'[^\s()"]+')
TOKEN_PATTERN = re.compile(rf'[()]|"(?:[^"\\]|\\.)*+"|{WORD_PATTERN.pattern}|"')

SExpression = str | list["SExpression"]


class AgentComError(ValueError):
    """A violation of the grammar or the protocol, or an ERROR from the peer."""


class Performative(Enum):
    """The performative (speech act) that begins a message."""

    SESSION_BEGIN = "SESSION_BEGIN"
    GIVE = "GIVE"
    TAKE = "TAKE"
    CREATE = "CREATE"
    DELETE = "DELETE"
    RESPOND = "RESPOND"
    SESSION_END = "SESSION_END"


@dataclass(frozen=True)
class MessageObject:
    """An OBJECT term. It has either `values`, or a `property` with nested `parts`."""

    kind: str
    name: str
    values: tuple[str, ...] = ()
    parts: tuple["MessageObject", ...] = ()
    property: str = "HAS"

    def __post_init__(self) -> None:
        if bool(self.values) == bool(self.parts) or self.property not in PROPERTIES:
            raise AgentComError("an OBJECT needs a kind, a name, and either values or a known property with objects")


@dataclass(frozen=True)
class AgentComMessage:
    """A performative with its objects and header fields."""

    act: Performative
    objects: tuple[MessageObject, ...] = ()
    session: int | None = None  # SESSION_ID
    number: int | None = None  # MESSAGE_ID
    names: tuple[str, ...] = ()  # the sources, then the destinations
    addresses: tuple[str, ...] = ()  # the sources, then the destinations
    domains: tuple[str, ...] = ()
    error: str | None = None


def write(message: AgentComMessage) -> str:
    """Serialise `message` as one line, without a line terminator."""
    keywords = {
        "ERROR": () if message.error is None else (message.error,),
        "ADDRESS": message.addresses,
        "NAME": message.names,
        "DOMAIN": message.domains,
        "SESSION_ID": () if message.session is None else (str(message.session),),
        "MESSAGE_ID": () if message.number is None else (str(message.number),),
    }
    fields: list[SExpression] = [[keyword, *words] for keyword, words in keywords.items() if words]
    if not (fields or message.objects) or 1 in (len(message.names), len(message.addresses)):
        raise AgentComError("a message needs a keyword or more, and NAME and ADDRESS a source and a destination")
    return _format_expression([message.act.value, *fields, *map(_to_expression, message.objects)])


def read(text: str) -> AgentComMessage:
    """Parse `text` as one message, or raise AgentComError."""
    match _parse_expressions(text):
        case [[str(act), *keywords]] if act in Performative.__members__ and keywords:
            return _parse_message(Performative(act), keywords)
    raise AgentComError(
        f"a message is one of {', '.join(Performative.__members__)} with a keyword or more, in parentheses"
    )


def _to_expression(message_object: MessageObject) -> SExpression:
    contents: Sequence[SExpression] = message_object.values or [
        [message_object.property, *map(_to_expression, message_object.parts)]
    ]
    return ["OBJECT", message_object.kind, message_object.name, *contents]


def _format_expression(expression: SExpression) -> str:
    if isinstance(expression, list):
        return f"({' '.join(map(_format_expression, expression))})"
    return expression if WORD_PATTERN.fullmatch(expression) and expression.isprintable() else json.dumps(expression)


def _parse_expressions(text: str) -> list[SExpression]:
    if len(text) > MAX_MESSAGE_BYTES:
        raise AgentComError(f"a message may have at most {MAX_MESSAGE_BYTES} bytes")
    stack: list[list[SExpression]] = [[]]
    for token in TOKEN_PATTERN.finditer(text):
        if token[0] == "(":
            if len(stack) > MAX_NESTING_DEPTH:
                raise AgentComError(f"parentheses may be at most {MAX_NESTING_DEPTH} deep")
            stack.append([])
            stack[-2].append(stack[-1])
        elif token[0] != ")":
            stack[-1].append(_decode_word(token[0]))
        elif len(stack) > 1:
            stack.pop()
        else:
            raise AgentComError("a parenthesis is closed but was never opened")
    if len(stack) > 1:
        raise AgentComError("a parenthesis is never closed")
    return stack[0]


def _decode_word(token: str) -> str:
    try:
        return str(json.loads(token)) if token.startswith('"') else token
    except ValueError as error:
        raise AgentComError("a quoted word is not a JSON string") from error


def _parse_message(act: Performative, keywords: list[SExpression]) -> AgentComMessage:
    objects, fields = [], dict[str, tuple[str, ...]]()
    for keyword in keywords:
        match keyword:
            case ["OBJECT", *_]:
                objects.append(_parse_object(keyword))
            case (
                ["ERROR" | "SESSION_ID" | "MESSAGE_ID" as name, _]
                | ["ADDRESS" | "NAME" as name, _, _, *_]
                | ["DOMAIN" as name, _, *_]
            ) if name not in fields:
                fields[name] = _require_words(keyword[1:])
            case _:
                raise AgentComError(
                    f"unknown or repeated keyword, or wrong number of words: {_format_expression(keyword)[:40]}"
                )
    return AgentComMessage(
        act,
        tuple(objects),
        _parse_identifier(fields, "SESSION_ID"),
        _parse_identifier(fields, "MESSAGE_ID"),
        fields.get("NAME", ()),
        fields.get("ADDRESS", ()),
        fields.get("DOMAIN", ()),
        fields.get("ERROR", [None])[0],
    )


def _parse_object(expression: SExpression) -> MessageObject:
    match expression:
        case ["OBJECT", str(kind), str(name), [str(relation), *parts]]:
            return MessageObject(kind, name, (), tuple(map(_parse_object, parts)), relation)
        case ["OBJECT", str(kind), str(name), *values]:
            return MessageObject(kind, name, _require_words(values))
    raise AgentComError(f"not an OBJECT with a kind and a name: {_format_expression(expression)[:40]}")


def _require_words(expressions: Sequence[SExpression]) -> tuple[str, ...]:
    words = tuple(expression for expression in expressions if isinstance(expression, str))
    if len(words) < len(expressions):
        raise AgentComError("expected a word, found a list")
    return words


def _parse_identifier(fields: dict[str, tuple[str, ...]], keyword: str) -> int | None:
    if keyword not in fields:
        return None
    if not re.fullmatch("[0-9]{1,18}", fields[keyword][0]):
        raise AgentComError(f"{keyword} must be a non-negative integer of at most 18 digits")
    return int(fields[keyword][0])
