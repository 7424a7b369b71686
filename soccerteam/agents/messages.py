"""Users' say messages: their validation, and their conversion to and from the integer code of a command.

The kernels run as plain Python, because a first call from Python would compile them during the match.
"""

import functools
import inspect

import numpy as np

from soccerteam.protocol.say_encoding import ALPHABET, MAX_SAY_LENGTH, encode_say_message, write_say_message
from soccerteam.world.audio_codec import MAX_TEXT_CODE

VALID_CHARACTERS = frozenset(ALPHABET.tobytes().decode())


@functools.lru_cache
def encode_text(text: str) -> int:
    """Return the code of `text`. Raise ValueError if a player may not say it."""
    if not isinstance(text, str) or not 1 <= len(text) <= MAX_SAY_LENGTH:
        raise ValueError(f"a message must be a string of 1 to {MAX_SAY_LENGTH} characters, got {text!r}")
    if invalid_characters := sorted(set(text) - VALID_CHARACTERS):
        raise ValueError(
            f"the message {text!r} contains {invalid_characters[0]!r}: "
            "the server accepts only ASCII letters, digits, spaces and ().+-*/?<>_"
        )
    code = int(inspect.unwrap(encode_say_message)(np.frombuffer(text.encode(), np.uint8)))
    if code > MAX_TEXT_CODE:
        raise ValueError(
            f"the message {text!r} is reserved for the team's protocol: "
            f"one of {MAX_SAY_LENGTH} characters must end in a letter or a digit"
        )
    return code


@functools.lru_cache
def decode_text(code: int) -> str:
    """Return the text of `code`, a result of `encode_text`."""
    buffer = np.zeros(MAX_SAY_LENGTH, np.uint8)
    return buffer[: inspect.unwrap(write_say_message)(buffer, 0, code)].tobytes().decode()
