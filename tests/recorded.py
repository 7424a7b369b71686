"""Access to the recordings of the official server."""

import gzip
from pathlib import Path

import numpy as np

from soccerteam.protocol.sensor_parser import parse_sensor_message

RECORDINGS_DIRECTORY = Path(__file__).parent / "recordings"


def read_recording_lines(name):
    """Return the lines of the gzipped recording `name`."""
    return gzip.decompress((RECORDINGS_DIRECTORY / name).read_bytes()).decode().splitlines()


def read_received_messages(name):
    """Return the messages that the client received in the recording `name`."""
    return [line[2:] for line in read_recording_lines(name) if line.startswith("<")]


def parse_datagram(percepts, text):
    """Parse `text` as a datagram into `percepts[0]`, and return its `MessageKind`."""
    data = np.frombuffer(bytearray(text.encode("latin-1") + b"\0"), np.uint8)
    return parse_sensor_message(percepts, data, len(data))
