"""Sampling start constellations: a random scheme for open play, and one scheme for each set play."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from cevop.random import RandomState, sample_index, sample_uniform
from soccerteam.core.records import new
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import (
    GOAL_AREA_HALF_WIDTH,
    GOAL_AREA_X,
    HALF_LENGTH,
    HALF_WIDTH,
    PENALTY_AREA_X,
    PLAYER_COUNT,
    SET_PLAY_CLEARANCE,
    TEAM_SIZE,
)
from soccerteam.knowledge.plan import DEFENSIVE_KEEPER, OFFENSIVE_KEEPER, Constellation
from soccerteam.planning.settings import PlannerSettings

TAKER_SLOT = TEAM_SIZE - 1  # an arbitrary outfield slot
PENALTY_SPOT = complex(10.0, 0.0)  # a shoot-out's taker starts 42.5 m from the goal
CORNER_KICK_POSITION = complex(HALF_LENGTH - 1.0, HALF_WIDTH - 1.0)  # the server puts the ball 1 m inside each line
MIN_RESTART_RADIUS = 2 * SET_PLAY_CLEARANCE  # metres; leaves the defenders space outside the clearance


@dataclass(frozen=True)
class SamplingRegion:
    """A rectangle that is symmetric about y = 0, in metres."""

    min_x: float = -HALF_LENGTH
    max_x: float = HALF_LENGTH
    half_width: float = HALF_WIDTH


PITCH = SamplingRegion()
OWN_HALF, THEIR_HALF = SamplingRegion(max_x=0.0), SamplingRegion(min_x=0.0)
OWN_GOAL_AREA = SamplingRegion(-HALF_LENGTH, -GOAL_AREA_X, GOAL_AREA_HALF_WIDTH)
THEIR_GOAL_AREA = SamplingRegion(GOAL_AREA_X, HALF_LENGTH, GOAL_AREA_HALF_WIDTH)
CENTRE_REGION = SamplingRegion(-6.0, 6.0, 6.0)  # inside the centre circle


class ConstellationSampler:
    """Samples (play mode, constellation) pairs on the grid, drawing from `random_state`.

    The public methods are looked up by name: each is a key of `settings.constellations`.
    """

    def __init__(self, settings: PlannerSettings, random_state: RandomState) -> None:
        self._grid = settings.grid
        self._restart_radius = max(settings.areas.focus_radius, MIN_RESTART_RADIUS)
        self._random_state = random_state

    def random(self) -> tuple[Mode, Constellation]:
        """Sample open play: uniform positions, goalkeepers in their goal areas, and an outfield ball holder."""
        start = self._build_constellation(lambda slot: self._sample_point(PITCH))
        start.holder = 1 + sample_index(self._random_state, TEAM_SIZE - 1)
        start.ball = start.players[start.holder]
        return Mode.PLAY_ON, start

    def keeper_ball(self) -> tuple[Mode, Constellation]:
        """Sample as `random` does, with the offensive goalkeeper as the ball holder."""
        mode, start = self.random()
        start.holder, start.ball = OFFENSIVE_KEEPER, start.players[OFFENSIVE_KEEPER]
        return mode, start

    def kick_off(self) -> tuple[Mode, Constellation]:
        """Sample a kick-off, with each team in its own half."""
        return Mode.KICK_OFF, self._sample_restart(0j, OWN_HALF, THEIR_HALF)

    def throw_in(self) -> tuple[Mode, Constellation]:
        """Sample a kick-in on either touchline."""
        return Mode.KICK_IN, self._sample_restart(
            self._mirror_randomly(complex(self._sample_point(PITCH).real, HALF_WIDTH))
        )

    def free_kick(self) -> tuple[Mode, Constellation]:
        """Sample a free kick whose x is between the two penalty areas."""
        return Mode.FREE_KICK, self._sample_restart(self._sample_point(SamplingRegion(-PENALTY_AREA_X, PENALTY_AREA_X)))

    def corner(self) -> tuple[Mode, Constellation]:
        """Sample a corner kick on either wing."""
        return Mode.CORNER_KICK, self._sample_restart(self._mirror_randomly(CORNER_KICK_POSITION))

    def goal_kick(self) -> tuple[Mode, Constellation]:
        """Sample a goal kick by the goalkeeper, with the defenders outside the penalty area."""
        ball = self._mirror_randomly(complex(-GOAL_AREA_X, GOAL_AREA_HALF_WIDTH))
        return Mode.GOAL_KICK, self._sample_restart(
            ball, defender_region=SamplingRegion(min_x=1.0 - PENALTY_AREA_X), taker_slot=OFFENSIVE_KEEPER
        )

    def penalty(self) -> tuple[Mode, Constellation]:
        """Sample a shoot-out attempt, with the other outfield players in the centre circle."""
        start = self._build_constellation(lambda slot: self._sample_point(CENTRE_REGION))
        start.holder = TAKER_SLOT
        start.ball = start.players[start.holder] = PENALTY_SPOT
        return Mode.PENALTY_READY, start

    def _sample_restart(
        self,
        ball: complex,
        attacker_region: SamplingRegion = PITCH,
        defender_region: SamplingRegion = PITCH,
        taker_slot: int = TAKER_SLOT,
    ) -> Constellation:
        """Sample the players within the focus area around `ball`, with the defenders beyond the clearance."""

        def sample_position(slot: int) -> complex:
            region, min_distance = (attacker_region, 0.0) if slot < TEAM_SIZE else (defender_region, SET_PLAY_CLEARANCE)
            while not min_distance < abs((point := self._sample_point(region)) - ball) <= self._restart_radius:
                pass
            return point

        start = self._build_constellation(sample_position)
        start.holder = taker_slot
        start.ball = start.players[taker_slot] = ball
        return start

    def _build_constellation(self, sample_position: Callable[[int], complex]) -> Constellation:
        keeper_regions = {OFFENSIVE_KEEPER: OWN_GOAL_AREA, DEFENSIVE_KEEPER: THEIR_GOAL_AREA}
        players = [
            self._sample_point(keeper_regions[slot]) if slot in keeper_regions else sample_position(slot)
            for slot in range(PLAYER_COUNT)
        ]
        return new(Constellation, players=players)

    def _sample_point(self, region: SamplingRegion) -> complex:
        return complex(
            self._sample_coordinate(region.min_x, region.max_x),
            self._sample_coordinate(-region.half_width, region.half_width),
        )

    def _sample_coordinate(self, low: float, high: float) -> float:
        first, last = -int(-low // self._grid), int(high // self._grid)
        return round((first + sample_index(self._random_state, last - first + 1)) * self._grid * 100.0) / 100.0

    def _mirror_randomly(self, point: complex) -> complex:
        return point if sample_uniform(self._random_state) < 0.5 else point.conjugate()


def sample_constellation(
    settings: PlannerSettings, index: int, random_state: RandomState
) -> tuple[Mode, Constellation]:
    """Return the play mode and constellation `index` of a run. The schemes are used in weighted round-robin order."""
    scheme_names = [
        name for name, weight in msgspec.structs.asdict(settings.constellations).items() for _ in range(weight)
    ]
    scheme: Callable[[], tuple[Mode, Constellation]] = getattr(
        ConstellationSampler(settings, random_state), scheme_names[index % len(scheme_names)]
    )
    return scheme()
