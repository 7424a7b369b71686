"""With noise off, each script must reproduce the official server's messages to every client, and both logs.

Numbers may differ by one in their last printed digit, since they can lie on a rounding boundary. Values that are still
random are excluded here, and compared as distributions in test_noise.py.
"""

import itertools
import re

import pytest

from simulator.embedded import replay_script
from simulator.scripts import DETERMINISTIC_SCRIPTS
from simulator.stage import load_recording

TOKEN_PATTERN = re.compile(r'[^\s(){}"]+|.', re.DOTALL)
SEEN_OBJECT_PATTERN = re.compile(r" \(\((\w)([^()]*)\) ([^()]*)\)")
PLAYER_SEE_PATTERN = re.compile(r"\(see \d+ (?!\(\(goal r\) 52.5 0\) \(\(goal l)")  # not an old coach's exact `see`
PLAYER_HEAR_PATTERN = re.compile(r"\(hear \d+ (-?\d+ )?(our|opp)")


def strip_random_details(seen_object):
    """Remove what is omitted at random: details from 20 to 40 m, and a legacy client's team names from 40 to 60 m."""
    kind, name, tokens = seen_object[1], seen_object[2], seen_object[3].split()
    letters = [token for token in tokens if token.isalpha()]
    numbers = [token for token in tokens if not token.isalpha()]
    if kind == "p" and len(numbers) in (3, 7):
        numbers[-1] = "pointing"
    if kind != "l" and len(numbers) > 1 and 20 < float(numbers[0]) < 40:
        name = re.sub(r'" .*', '"', name)
        numbers = numbers[:2] + [token for token in numbers if token == "pointing"]
    return f" (({kind}{name}) {' '.join(numbers + letters)})"


def normalise_messages(messages):
    """Sort players' `hear` messages, whose order is random, and mask the known differences of docs/server.md."""
    normalised = [
        SEEN_OBJECT_PATTERN.sub(strip_random_details, text) if PLAYER_SEE_PATTERN.match(text) else text
        for text in messages
    ]
    normalised = [
        re.sub(r'(_log_dir )"[^"]*"', r"\1", text).replace("(v l ", "(v h ")
        for text in normalised
        if "(result " not in text
    ]
    hear_messages = iter(sorted(filter(PLAYER_HEAR_PATTERN.match, normalised)))
    return [next(hear_messages) if PLAYER_HEAR_PATTERN.match(text) else text for text in normalised]


def is_same_token(actual, expected):
    try:
        difference = abs(float(actual) - float(expected))
    except ValueError:
        return actual == expected
    decimals = max(len(token.partition(".")[2]) if "e" not in token else 9 for token in (actual, expected))
    return difference < 1e-7 or (decimals >= 3 and difference < 1.01 * 10.0**-decimals)


def is_truncation_difference(actual, expected):
    """With a neck angle of 0 a dash's direction is an integer, and rounding errors decide its truncation."""
    speed = re.search(r"\(speed \S+ (-?\d+)\) \(head_angle 0\)", actual.string)
    return speed and speed.start(1) == actual.start() and abs(int(actual[0]) - int(expected[0])) % 358 <= 1


def find_differences(location, actual, expected):
    for actual_text, expected_text in itertools.zip_longest(
        normalise_messages(actual), normalise_messages(expected), fillvalue=""
    ):
        pairs = (
            itertools.zip_longest(TOKEN_PATTERN.finditer(actual_text), TOKEN_PATTERN.finditer(expected_text))
            if actual_text != expected_text
            else ()
        )
        for actual_token, expected_token in pairs:
            if not (
                actual_token
                and expected_token
                and (
                    is_same_token(actual_token[0], expected_token[0])
                    or is_truncation_difference(actual_token, expected_token)
                )
            ):
                offset = max(0, actual_token.start() - 70) if actual_token else 0
                yield (
                    f"{location} {expected_text[:14]}\n  actual: {actual_text[offset : offset + 130]!r}"
                    f"\nexpected: {expected_text[offset : offset + 130]!r}"
                )
                break


def find_all_differences(actual, expected):
    for cycle in range(max(map(len, expected["heard"].values()))):
        for client in sorted(actual["heard"].keys() | expected["heard"].keys()):
            received = (run["heard"].get(client, [])[cycle : cycle + 1] or [[]] for run in (actual, expected))
            yield from find_differences(f"cycle {cycle}, {client}", *(cycles[0] for cycles in received))
    if "trainer_handshake" in expected:
        yield from find_differences("trainer handshake", actual["trainer_handshake"], expected["trainer_handshake"])
    yield from find_differences("game log", actual["rcg"], expected["rcg"])
    # The first three lines are the trainer's connection, whose time varies.
    commands = ([line.rstrip() for line in run["rcl"][3:] if line] for run in (actual, expected))
    yield from find_differences("command log", *commands)


def get_coin_tosses(run):
    """Return the randomly selected goal and first side of a shoot-out."""
    return re.findall(r"penalty_(?:onfield|setup)_[lr]", " ".join(run["rcl"]))[:2]


@pytest.mark.parametrize("name", DETERMINISTIC_SCRIPTS)
def test_script_reproduces_official_messages_and_logs(name, tmp_path):
    expected = load_recording(name)
    runs = (replay_script(name, tmp_path, seed, expected["idle_steps"]) for seed in range(30))
    actual = next(run for run in runs if get_coin_tosses(run) == get_coin_tosses(expected))
    first_differences = list(itertools.islice(find_all_differences(actual, expected), 3))
    if first_differences:
        pytest.fail("\n".join(first_differences), pytrace=False)
