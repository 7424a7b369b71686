"""The forecast of one team: an ensemble of three ghost streams, weighted by their recent accuracy.

A long window fits a player best, and a short one adapts fastest to a change of formation.
"""

from typing import Any

import numpy as np

from cevop.random import seed_state
from soccerteam.core.records import Array, allocate, as_numpy, get_dtype, new
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.protocol.global_view import GLOBAL_VIEW_INTERVAL
from soccerteam.scouting.ghosts import TRAITS, Ghost
from soccerteam.scouting.observation import HORIZON_COUNT, ScoutingSnapshot, compute_features
from soccerteam.scouting.stream import POPULATION_SIZE, RING_BUFFER_SIZE, GhostStreamConfig, Points, advance_stream

STREAM_CONFIGS = (
    new(
        GhostStreamConfig,
        window_size=192,
        error_decay=0.995,
        offspring_count=8,
        home_error_weight=0.1,
        prior_weight=0.4,
    ),
    new(
        GhostStreamConfig,
        window_size=40,
        error_decay=0.92,
        offspring_count=20,
        home_error_weight=0.25,
        prior_weight=0.4,
    ),
    new(
        GhostStreamConfig,
        window_size=24,
        error_decay=0.86,
        offspring_count=30,
        home_error_weight=0.3,
        prior_weight=0.25,
    ),
)
ERROR_DECAY = 0.9  # of a stream's forecast errors, per snapshot in play
PLAYER_ERROR_WEIGHT = 0.5  # of a stream's error for one player, relative to its mean error over the team


class TeamForecaster:
    """Forecasts one team's positions. Every 10 cycles, fill in `next_snapshot` and call `update_forecast`."""

    def __init__(self, seed: int = 0) -> None:
        self._snapshots = allocate(ScoutingSnapshot, RING_BUFFER_SIZE)
        self._snapshot_count = 0
        self._random_state = seed_state(seed)
        self._genes = np.zeros((len(STREAM_CONFIGS), TEAM_SIZE, POPULATION_SIZE + 1, len(TRAITS)))
        self._ghosts: Any = self._genes.view(get_dtype(Ghost))[..., 0]
        self._fitness = np.zeros((len(STREAM_CONFIGS), TEAM_SIZE, POPULATION_SIZE))
        self._stream_forecasts = np.zeros((len(STREAM_CONFIGS), HORIZON_COUNT, TEAM_SIZE), complex)
        self._stream_errors = np.zeros((len(STREAM_CONFIGS), TEAM_SIZE))  # metres
        self.forecast: Points = np.zeros((HORIZON_COUNT, TEAM_SIZE), complex)  # for the next two snapshots

    @property
    def next_snapshot(self) -> Any:
        """A writable array of the one `ScoutingSnapshot` that `update_forecast` reads next."""
        return as_numpy(self._snapshots)[self._snapshot_count % RING_BUFFER_SIZE :][:1]

    @property
    def last_snapshot(self) -> ScoutingSnapshot:
        """The most recently processed snapshot."""
        return self._snapshots[(self._snapshot_count - 1) % RING_BUFFER_SIZE]

    @property
    def fittest_ghosts(self) -> Array[Ghost]:
        """The fittest ghost of each player, from the stream with the longest window."""
        ghosts: Array[Ghost] = self._ghosts[0, np.arange(TEAM_SIZE), self._fitness[0].argmax(axis=1)]
        return ghosts

    def update_forecast(self) -> None:
        """Process `next_snapshot`: advance every stream, and recompute `forecast`."""
        snapshot, previous = self._snapshots[self._snapshot_count % RING_BUFFER_SIZE], self.last_snapshot
        compute_features(snapshot, previous)
        if snapshot.live and previous.live and snapshot.time == previous.time + GLOBAL_VIEW_INTERVAL:
            players = as_numpy(snapshot.players)[:TEAM_SIZE]
            self._stream_errors = (
                ERROR_DECAY * self._stream_errors
                + abs(self._stream_forecasts[:, 0] - players["pos"]) * players["present"]
            )
        for k, config in enumerate(STREAM_CONFIGS):
            stream_arrays = self._ghosts[k], self._genes[k], self._fitness[k], TRAITS
            advance_stream(
                config,
                self._snapshots,
                self._snapshot_count,
                *stream_arrays,
                self._random_state,
                self._stream_forecasts[k],
            )
        errors = PLAYER_ERROR_WEIGHT * self._stream_errors + self._stream_errors.mean(axis=1, keepdims=True)
        weights = np.exp(errors.min(axis=0) - errors)
        self.forecast = (self._stream_forecasts * weights[:, None]).sum(axis=0) / weights.sum(axis=0)
        self._snapshot_count += 1
