"""Converts current game logs to the formats of older servers, following the writers in those servers' source."""

import json
import re

from soccerteam.core.records import get_field_names
from soccerteam.protocol.percept import CommandCounters


def convert_to_server_12_text(data):
    """Return the version 4 log `data` as rcssserver 12.0 spells it: no space between player type and status."""
    return re.sub(rb"(\(\([lr] \d+\) \d+) ", rb"\1", data)


def convert_to_typed_json(data):
    """Return the rcssserver 19 JSON log `data` as the array that rcssserver 17 and 18 write after a header line."""
    entries = [{"type": "header", "version": "18.1.3"}]
    for entry in json.loads(data):
        [(entry_type, body)] = entry.items()
        if entry_type == "show":
            for player in body["players"]:
                player["count"] = {name: player.pop(name) for name in get_field_names(CommandCounters)}
        elif entry_type == "team":
            body = {"time": body["time"], "teams": [{"side": side, **body[side]} for side in "lr"]}
        elif entry_type == "player_type":
            body = {"id": body.pop("id"), "params": body}
        elif entry_type.endswith("_param"):
            body = {"params": body}
        if isinstance(body, dict):
            entries.append({"type": entry_type, **body})
    return ("[\n" + ",\n".join(json.dumps(entry, separators=(",", ":")) for entry in entries) + "\n]\n").encode()
