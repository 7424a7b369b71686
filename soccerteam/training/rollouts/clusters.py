"""The scenes that rollouts start from, and their clusters: one play mode, and the ball near a point or its mirror."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from cevop.model import Floats, Integers
from soccerteam.core.records import new
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge.plan import Constellation
from soccerteam.matches.scenes import Frames, find_possessions
from soccerteam.training.rollouts.state_value import compute_features

# The rollouts that one cluster gets limit what can be learned about it, so the clusters are few.
CLUSTER_COUNTS = {
    Mode.PLAY_ON: 10,
    Mode.KICK_OFF: 1,
    Mode.KICK_IN: 3,
    Mode.FREE_KICK: 6,
    Mode.CORNER_KICK: 1,
    Mode.GOAL_KICK: 1,
}
OPEN_PLAY_SHARE = 0.2  # of the rollouts' starts; a restart leads into open play anyway
STAKE_RANGE = 0.06, 0.3  # goals; a scene is drawn in proportion to the square root of its value, clipped to this
K_MEANS_ITERATIONS = 30
RADIUS_QUANTILE, RADIUS_MARGIN = 0.98, 3.0  # of the distances of a cluster's balls from its centre; metres


@dataclass(frozen=True)
class Cluster:
    """The constellations for which one attacking and one defending plan are evolved."""

    mode: Mode
    start: Constellation  # the ball is the centre, with y >= 0; the players are those of the nearest scene
    radius: float  # metres


class ScenePool:
    """`scenes`, their clusters, and the probability that a rollout starts from each. `seed` starts the clustering."""

    def __init__(self, scenes: Frames, value_weights: Floats, seed: int) -> None:
        self.scenes, self.clusters = scenes, list[Cluster]()
        self.cluster_indices: Integers = np.zeros(len(scenes), np.int64)
        possessions, random = find_possessions(scenes), np.random.default_rng(seed)
        weights = np.sqrt(abs(compute_features(scenes) @ value_weights @ (1.0, -1.0)).clip(*STAKE_RANGE))
        is_open_play = possessions["mode"] == Mode.PLAY_ON
        for group, share in ((is_open_play, OPEN_PLAY_SHARE), (~is_open_play, 1.0 - OPEN_PLAY_SHARE)):
            weights[group] *= share / weights[group].sum() if group.any() else 0.0
        self.probabilities: Floats = weights / weights.sum()
        for mode, count in CLUSTER_COUNTS.items():
            if len(members := np.flatnonzero(possessions["mode"] == mode)):
                self._add_clusters(mode, count, members, possessions["next_touch"][members], random)

    def _add_clusters(
        self, mode: Mode, count: int, members: Integers, balls: npt.NDArray[Any], random: np.random.Generator
    ) -> None:
        folded = balls.real + 1j * abs(balls.imag)
        centres = _find_centres(folded, self.probabilities[members], count, random)
        labels = abs(folded[:, None] - centres).argmin(axis=1)
        for label in np.unique(labels):
            centre = complex(centres[label].round(2))
            self.cluster_indices[members[labels == label]] = len(self.clusters)
            players = self.scenes[members[abs(balls - centre).argmin()]]["players"]["pos"].round(2)
            start = new(Constellation, ball=centre, players=players, holder=abs(players[:TEAM_SIZE] - centre).argmin())
            radius = np.quantile(abs(folded[labels == label] - centre), RADIUS_QUANTILE) + RADIUS_MARGIN
            self.clusters.append(Cluster(mode, start, round(float(radius), 1)))


def _find_centres(
    points: npt.NDArray[Any], weights: Floats, max_count: int, random: np.random.Generator
) -> npt.NDArray[Any]:
    """Return up to `max_count` centres of the complex `points` by weighted k-means, in order of x."""
    distinct = np.unique(points)
    centres = random.choice(distinct, min(max_count, len(distinct)), replace=False)
    for _ in range(K_MEANS_ITERATIONS):
        labels = abs(points[:, None] - centres).argmin(axis=1)
        centres = np.array(
            [np.average(points[labels == label], weights=weights[labels == label]) for label in np.unique(labels)]
        )
    return np.sort(centres)
