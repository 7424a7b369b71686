"""The stamina model: stamina, effort, recovery and capacity."""

from typing import Protocol

from cevop.jit import kernel
from soccerteam.game.params import PlayerType, ServerParams


class StaminaState(Protocol):
    """The fields of a record that the model uses."""

    kind: PlayerType
    stamina: float
    effort: float
    recovery: float
    capacity: float


@kernel
def reset_stamina(params: ServerParams, player: StaminaState) -> None:
    """Reset the stamina, capacity, effort and recovery of `player` to their maxima."""
    player.stamina, player.capacity = params.stamina_max, params.stamina_capacity
    player.effort, player.recovery = player.kind.effort_max, 1.0


@kernel
def update_stamina(params: ServerParams, player: StaminaState) -> None:
    """Apply one step of the stamina model to `player`. A negative `stamina_capacity` is unlimited."""
    player_type = player.kind
    if player.stamina <= params.recover_dec_thr * params.stamina_max:
        player.recovery = max(player.recovery - params.recover_dec, params.recover_min)
    if player.stamina <= params.effort_dec_thr * params.stamina_max:
        player.effort = max(player.effort - params.effort_dec, player_type.effort_min)
    if player.stamina >= params.effort_inc_thr * params.stamina_max:
        player.effort = min(player.effort + params.effort_inc, player_type.effort_max)
    gain = min(player.recovery * player_type.stamina_inc_max, params.stamina_max - player.stamina)
    if params.stamina_capacity >= 0.0:
        gain = min(gain, player.capacity)
        player.capacity -= gain
    player.stamina += gain
