import dataclasses

import numpy as np
import pytest

from recorded import RECORDINGS_DIRECTORY
from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.protocol.gamelog import read_log
from soccerteam.reports.forecast import scout_team
from soccerteam.reports.forecast_errors import compute_mean_errors
from soccerteam.scouting import stream
from soccerteam.scouting.forecaster import STREAM_CONFIGS, TeamForecaster
from soccerteam.scouting.ghosts import TRAITS, predict_home_position

HOME_POSITIONS = np.array(
    [-45, -20 - 6j, -20 + 6j, -18 - 18j, -18 + 18j, -10, -3 - 11j, -3 + 11j, 12 - 19j, 12 + 19j, 14]
)


def feed_snapshots(forecaster, home_positions, snapshot_numbers):
    """Feed players that follow half of the ball's displacement, one snapshot late. Return each forecast's error."""
    get_ball_pos = lambda snapshot_number: 25 * np.sin(snapshot_number / 7) + 15j * np.sin(snapshot_number / 3)  # noqa: E731
    errors = []
    for snapshot_number in snapshot_numbers:
        snapshot = forecaster.next_snapshot
        snapshot["time"], snapshot["live"], snapshot["ball"] = 10 * snapshot_number, True, get_ball_pos(snapshot_number)
        snapshot["players"]["present"][0, :11], snapshot["players"]["heading"] = True, 1
        snapshot["players"]["pos"][0, :11] = home_positions + 0.5 * get_ball_pos(snapshot_number - 1)
        forecaster.update_forecast()
        errors.append(abs(forecaster.forecast[0] - home_positions - 0.5 * get_ball_pos(snapshot_number)).mean())
    return np.array(errors)


def test_ghosts_converge_to_the_home_positions():
    forecaster = TeamForecaster()
    feed_snapshots(forecaster, HOME_POSITIONS, range(150))
    errors = np.array([predict_home_position(ghost, 0j, 0) for ghost in forecaster.fittest_ghosts]) - HOME_POSITIONS
    # The mean is removed because ghosts predict that an attacking team advances, and this one does not.
    assert abs(errors - errors.mean()).max() < 3


def test_the_forecast_follows_a_change_of_formation():
    deeper_positions = HOME_POSITIONS - 22 * (np.arange(11) > 5)
    (adapting, reference) = (TeamForecaster(), TeamForecaster())
    feed_snapshots(adapting, HOME_POSITIONS, range(150))
    feed_snapshots(reference, deeper_positions, range(150))
    errors, reference_errors = (
        feed_snapshots(forecaster, deeper_positions, range(150, 190)) for forecaster in (adapting, reference)
    )
    excess = errors - reference_errors
    assert excess[30:].mean() < 0.5 * excess[1:6].mean()
    assert excess[1:6].mean() > 1


@pytest.mark.parametrize("stream_index", range(len(STREAM_CONFIGS)))
def test_incremental_fitness_equals_recomputed_fitness(stream_index):
    forecaster, count, config = TeamForecaster(), 230, STREAM_CONFIGS[stream_index]
    feed_snapshots(forecaster, HOME_POSITIONS, range(count))
    for ghost, genes, fitness in zip(
        forecaster._ghosts[stream_index, 4],
        forecaster._genes[stream_index, 4],
        forecaster._fitness[stream_index, 4],
        strict=False,
    ):
        starts = range(count - 3, count - 3 - config.window_size, -1)
        errors = [stream.compute_ghost_error(ghost, config, forecaster._snapshots, start, 4) for start in starts]
        penalty = config.prior_weight * (((genes - TRAITS[:, 0]) / TRAITS[:, 1]) ** 2).sum()
        assert -fitness == pytest.approx(errors @ config.error_decay ** np.arange(len(errors)) + penalty)


@pytest.fixture(scope="module")
def log():
    return read_log(RECORDINGS_DIRECTORY / "match.rcg.gz")


def test_forecasts_do_not_depend_on_later_frames(log):
    """Changing the end of the log leaves the error of every earlier forecast unchanged."""
    frames, cut_index = log.frames.copy(), len(log.frames) // 20 * 10
    frames["players"]["pos"][cut_index:] *= 0.5
    frames["ball_pos"][cut_index:] *= -1
    original, changed = scout_team(log, RIGHT), scout_team(dataclasses.replace(log, frames=frames), RIGHT)
    for horizon_index in (0, 1):
        known = np.s_[:, : cut_index // 10 - horizon_index - 1, horizon_index]
        assert np.isfinite(original.errors[known]).any()
        np.testing.assert_array_equal(original.errors[known], changed.errors[known])


def test_ghosts_outperform_every_reference_on_a_real_log(log):
    ghosts, *references = compute_mean_errors([scout_team(log, side).error_totals for side in (LEFT, RIGHT)]).values()
    assert (np.array(ghosts) < np.min(references, axis=0)).all()
