"""The statistics of one match. docs/analyse.md defines each of them."""

from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta

from soccerteam.analysis.presence import PlayerPresence, measure_presence
from soccerteam.analysis.touches import Column, Touches, find_touches
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode
from soccerteam.game.pitch import TEAM_SIZE, THIRD_X
from soccerteam.protocol.frame import PlayerStatus
from soccerteam.protocol.gamelog import GameLog
from soccerteam.protocol.rcg.builder import LogContent

RESTART_MODES = (Mode.KICK_IN, Mode.CORNER_KICK, Mode.GOAL_KICK, Mode.FREE_KICK, Mode.INDIRECT_FREE_KICK)
SET_PLAY_GOAL_STEPS = 100  # steps after a restart within which a goal counts as a set-play goal
PLAYER_SLICES = {LEFT: slice(0, TEAM_SIZE), RIGHT: slice(TEAM_SIZE, None)}
# The statistics that cannot be computed from a log that omits the key.
DEPENDENT_STATISTICS = {
    LogContent.YELLOW_CARDS: ("yellow_cards",),
    LogContent.STAMINA: ("mean_stamina", "lowest_stamina"),
    LogContent.COMMAND_COUNTERS: ("missed_cycles", "players_acting"),
}


class TeamStatistics(msgspec.Struct, frozen=True, kw_only=True):
    """One team's statistics in one match. Those that the log's format cannot give are None."""

    name: str
    goals: Annotated[int, Meta(title="Goals")]
    set_play_goals: Annotated[int, Meta(title="Goals from set plays")] = 0
    shootout_goals: Annotated[int, Meta(title="Shoot-out goals")]
    possession: Annotated[float, Meta(title="Possession, %")]
    passes: Annotated[int, Meta(title="Passes")]
    passes_completed: Annotated[int, Meta(title="Passes completed")]
    completion: Annotated[float, Meta(title="Pass completion, %")]
    shots: Annotated[int, Meta(title="Shots")]
    shots_on_target: Annotated[int, Meta(title="Shots on target")]
    saves: Annotated[int, Meta(title="Saves")]
    catches: Annotated[int, Meta(title="Catches")]
    turnovers_back: Annotated[int, Meta(title="Turnovers, back third")]
    turnovers_middle: Annotated[int, Meta(title="Turnovers, middle third")]
    turnovers_front: Annotated[int, Meta(title="Turnovers, front third")]
    kicks: Annotated[int, Meta(title="Kicks")]
    restarts: Annotated[int, Meta(title="Restarts")]
    offsides: Annotated[int, Meta(title="Offsides")]
    fouls: Annotated[int, Meta(title="Fouls")]
    yellow_cards: Annotated[int | None, Meta(title="Yellow cards")]
    red_cards: Annotated[int, Meta(title="Red cards")]
    mean_stamina: Annotated[int | None, Meta(title="Mean stamina")]
    lowest_stamina: Annotated[int | None, Meta(title="Lowest stamina")]
    missed_cycles: Annotated[int | None, Meta(title="Cycles with no command")]
    players_present: Annotated[int, Meta(title="Players present throughout")]
    players_acting: Annotated[int | None, Meta(title="Players acting throughout")]


class MatchStatistics(msgspec.Struct, frozen=True, kw_only=True):
    """Both teams' statistics, by side of the pitch, and the extent of the log."""

    left: TeamStatistics
    right: TeamStatistics
    cut_short: bool
    steps: int
    play_on_cycles: int
    first_cycle: int = 0
    initial_goals: tuple[int, int] = (0, 0)  # the score at `first_cycle`, which each team's `goals` includes
    unavailable: tuple[str, ...] = ()  # the team statistics that the log's format cannot give

    @property
    def is_excerpt(self) -> bool:
        """Whether the log starts in mid-match. A whole match's log starts at cycle 0 or 1."""
        return self.first_cycle > 1

    def get_total(self, name: str) -> float:
        """Return the sum of both teams' statistic `name`, such as "fouls"."""
        return float(getattr(self.left, name) + getattr(self.right, name))


# The display title of each team statistic, in display order.
STATISTIC_TITLES: dict[str, str] = {
    field.name: field.type.__metadata__[0].title for field in msgspec.structs.fields(TeamStatistics)[1:]
}


def get_available_titles(*matches: MatchStatistics) -> dict[str, str]:
    """Return the entries of `STATISTIC_TITLES` whose statistic all of `matches` have."""
    unavailable = {name for match in matches for name in match.unavailable}
    return {name: title for name, title in STATISTIC_TITLES.items() if name not in unavailable}


def match_statistics(log: GameLog) -> MatchStatistics:
    """Compute the statistics of `log`."""
    frames = as_numpy(log.frames)
    touches, presence = find_touches(log), measure_presence(log)
    play_on = np.flatnonzero(frames["mode"] == Mode.PLAY_ON)
    possessing_side = np.append(NEUTRAL, touches.side)[np.searchsorted(touches.step, play_on, side="right")]
    left, right = (
        TeamStatistics(
            name=name,
            goals=int(score.goals),
            shootout_goals=int(score.shootout_goals),
            possession=_to_percent(np.sum(possessing_side == side), np.sum(possessing_side != NEUTRAL)),
            **_compute_ball_statistics(touches, side),
            **_compute_referee_statistics(frames, side),
            **_compute_player_statistics(frames["players"][:, PLAYER_SLICES[side]], play_on),
            **_compute_presence_statistics(presence, PLAYER_SLICES[side]),
        )
        for side, name, score in (
            (LEFT, log.names[0], log.frames[-1].left),
            (RIGHT, log.names[1], log.frames[-1].right),
        )
    )
    unavailable = tuple(name for content in log.omitted for name in DEPENDENT_STATISTICS[content])
    left, right = (msgspec.structs.replace(team, **dict.fromkeys(unavailable)) for team in (left, right))
    first_frame = log.frames[0]
    return MatchStatistics(
        left=left,
        right=right,
        cut_short=log.cut_short,
        steps=len(frames),
        play_on_cycles=len(play_on),
        first_cycle=int(first_frame.time),
        initial_goals=(int(first_frame.left.goals), int(first_frame.right.goals)),
        unavailable=unavailable,
    )


def _to_percent(count: Any, total: Any) -> float:
    return round(100.0 * float(count) / max(1, int(total)), 1)


def _sum_masks(**masks: Column) -> dict[str, Any]:
    return {name: int(np.sum(mask)) for name, mask in masks.items()}


def _compute_ball_statistics(touches: Touches, side: int) -> dict[str, Any]:
    ours = touches.side == side
    turnover_x = touches.end_pos[ours & touches.lost].real * side
    counts = _sum_masks(
        passes=ours & touches.passed,
        passes_completed=ours & touches.completed,
        shots=ours & touches.shot,
        shots_on_target=ours & touches.on_target,
        saves=~ours & touches.saved,
        catches=ours & touches.caught,
        turnovers_back=turnover_x < -THIRD_X,
        turnovers_middle=abs(turnover_x) <= THIRD_X,
        turnovers_front=turnover_x > THIRD_X,
    )
    return counts | {"completion": _to_percent(counts["passes_completed"], counts["passes"])}


def _compute_referee_statistics(frames: Column, side: int) -> dict[str, Any]:
    modes = np.where(frames["side"] == side, frames["mode"], Mode.PLAY_ON)
    is_mode_change = np.diff(modes, prepend=modes[0]) != 0  # the first frame's mode was set before the log starts
    new_modes = modes[is_mode_change]
    steps, restarting = np.arange(len(frames)), np.isin(frames["mode"], (Mode.KICK_OFF, *RESTART_MODES))
    restart_steps = np.maximum.accumulate(steps * restarting)  # the last step of the latest restart
    follows_our_restart = (restarting & (frames["side"] == side))[restart_steps] & (
        steps - restart_steps <= SET_PLAY_GOAL_STEPS
    )
    scored = (modes == Mode.GOAL) & is_mode_change
    return _sum_masks(
        set_play_goals=scored & follows_our_restart,
        restarts=np.isin(new_modes, RESTART_MODES),
        offsides=new_modes == Mode.OFFSIDE,
        fouls=new_modes == Mode.FOUL_CHARGE,
    )


def _compute_player_statistics(players: Column, play_on: Column) -> dict[str, Any]:
    status = np.ascontiguousarray(players["status"])
    stamina = players["stamina"][play_on][status[play_on] & PlayerStatus.PRESENT != 0]
    # each player's first appearance in the log
    first_appearance = (
        (status != 0).argmax(axis=0),
        np.arange(status.shape[1]),
    )
    new_status = np.bitwise_or.reduce(status, axis=0) & ~status[0]
    kick_counts = players["counters"]["kick"]
    return _sum_masks(
        kicks=kick_counts.max(axis=0) - kick_counts[first_appearance],
        yellow_cards=new_status & PlayerStatus.YELLOW_CARD != 0,
        red_cards=new_status & PlayerStatus.RED_CARD != 0,
    ) | {
        "mean_stamina": round(stamina.mean()) if len(stamina) else 0,
        "lowest_stamina": round(stamina.min()) if len(stamina) else 0,
    }


def _compute_presence_statistics(presence: PlayerPresence, player_slice: slice) -> dict[str, Any]:
    return _sum_masks(
        missed_cycles=presence.missed_cycles[player_slice],
        players_present=presence.is_present[player_slice],
        players_acting=presence.is_active[player_slice],
    )
