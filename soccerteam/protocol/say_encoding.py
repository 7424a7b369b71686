"""Encodes a say message of 1 to 10 characters as a positive integer, in bijective base 74."""

import string

import numpy as np

from cevop.jit import kernel
from soccerteam.core.records import Bytes

ALPHABET = np.frombuffer((string.ascii_letters + string.digits + " ().+-*/?<>_").encode(), np.uint8)
BASE = len(ALPHABET)
MAX_SAY_LENGTH = 10  # characters
DIGIT_VALUES = np.zeros(256, np.int64)  # 0 for a character that cannot be said
# indexed by byte; 0 for a character that is invalid in a say message
DIGIT_VALUES[ALPHABET] = np.arange(1, BASE + 1)


@kernel
def encode_say_message(text: Bytes) -> int:
    """Return the integer code of `text`, or 0 if the server would reject the message."""
    if len(text) > MAX_SAY_LENGTH:
        return 0
    code = 0
    for i in range(len(text) - 1, -1, -1):
        if DIGIT_VALUES[text[i]] == 0:
            return 0
        code = code * BASE + DIGIT_VALUES[text[i]]
    return code


@kernel
def write_say_message(buffer: Bytes, offset: int, code: int) -> int:
    """Write the message encoded by `code` to `buffer` at `offset`, and return the end offset."""
    while code > 0:
        buffer[offset] = ALPHABET[(code - 1) % BASE]
        offset, code = offset + 1, (code - 1) // BASE
    return offset
