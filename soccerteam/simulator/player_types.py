"""Random generation of the heterogeneous player types, in which each advantage has a trade-off."""

import numpy as np

from soccerteam.core.records import assign, get_field_names
from soccerteam.game.params import Game, PlayerType, ServerParams
from soccerteam.protocol.parameters import PLAYER_DEFAULTS, SERVER_DEFAULTS, ParameterValues

MAX_ATTEMPTS = 1000  # with modified physics parameters, no valid type may exist
# For each random delta, the fields that it is added to, with the option that holds the factor if that is not 1.
TRADE_OFFS: dict[str, dict[str, str | None]] = {
    "player_speed_max": {"player_speed_max": None},
    "player_decay": {"player_decay": None, "inertia_moment": "inertia_moment"},
    "dash_power_rate": {"player_size": "player_size"},
    "new_dash_power_rate": {"dash_power_rate": None, "stamina_inc_max": "new_stamina_inc_max"},
    "kickable_margin": {"kickable_margin": None, "kick_rand": "kick_rand"},
    "extra_stamina": {"extra_stamina": None, "effort_max": "effort_max", "effort_min": "effort_min"},
    "kick_power_rate": {"kick_power_rate": None, "foul_detect_probability": "foul_detect_probability"},
}


def generate_player_types(
    game: Game,
    generator: np.random.Generator,
    server: ParameterValues = SERVER_DEFAULTS,
    player: ParameterValues = PLAYER_DEFAULTS,
) -> None:
    """Fill `game.types[1:]` with random variations of type 0, within the `server` and `player` options."""
    base: ParameterValues = {name: float(getattr(game.types[0], name)) for name in get_field_names(PlayerType)}
    for player_type in game.types[1:]:
        candidates = (_generate_candidate(base, generator, player) for _ in range(MAX_ATTEMPTS))
        valid_candidates = (
            fields for fields in candidates if _is_valid_type(fields, game.params, server["player_speed_max_min"])
        )
        assign(player_type, dict(next(valid_candidates, base)))


def _is_valid_type(player_type: ParameterValues, params: ServerParams, min_speed: float) -> bool:
    accel = params.maxpower * player_type["dash_power_rate"] * player_type["effort_max"]
    drag = 1.0 - player_type["player_decay"]
    return min(player_type.values()) >= 0.0 and bool(
        min_speed * drag <= accel <= player_type["player_speed_max"] * drag
    )


def _generate_candidate(
    base: ParameterValues, generator: np.random.Generator, options: ParameterValues
) -> ParameterValues:
    def draw_in_range(name: str) -> float:
        low, high = options[f"{name}_min"], options[f"{name}_max"]
        return float(low + (high - low) * generator.random())

    player_type = {**base, "catchable_area_l_stretch": draw_in_range("catchable_area_l_stretch")}
    for trade_off, fields in TRADE_OFFS.items():
        delta = draw_in_range(f"{trade_off}_delta")
        for field, factor in fields.items():
            player_type[field] += delta * (options[f"{factor}_delta_factor"] if factor else 1.0)
    return player_type
