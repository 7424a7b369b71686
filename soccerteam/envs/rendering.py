"""Drawing a game as an RGB array, with numpy alone."""

import functools

import numpy as np
import numpy.typing as npt

from soccerteam.game import pitch
from soccerteam.game.geometry import from_polar
from soccerteam.simulator.state import SimulatorState

Image = npt.NDArray[np.uint8]

RENDER_METADATA = {"render_modes": ["rgb_array"], "render_fps": 10}
WIDTH, HEIGHT, PIXELS_PER_METRE = 688, 464, 6.0
GRASS, WHITE, BLACK = (46, 125, 50), (255, 255, 255), (0, 0, 0)
TEAM_COLOURS = (255, 214, 0), (211, 47, 47)
PLAYER_RADIUS, BALL_RADIUS, HEADING_RADIUS, GOAL_DEPTH = 1.1, 0.5, 0.3, 2.44  # metres


def check_render_mode(render_mode: str | None) -> str | None:
    """Return `render_mode`. Raise ValueError if it is not supported."""
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"`render_mode` must be None or 'rgb_array', got {render_mode!r}")
    return render_mode


def render_state(state: SimulatorState) -> Image:
    """Return an image of `state`, of shape (HEIGHT, WIDTH, 3). The left team is yellow."""
    image = _draw_pitch().copy()
    for index, player in enumerate(state.players):
        if player.joined:
            _draw_disc(image, player.motion.pos, PLAYER_RADIUS, TEAM_COLOURS[index // pitch.TEAM_SIZE])
            heading = from_polar(PLAYER_RADIUS - HEADING_RADIUS, player.body)
            _draw_disc(image, player.motion.pos + heading, HEADING_RADIUS, BLACK)
    _draw_disc(image, state.ball.pos, BALL_RADIUS, WHITE)
    return image


@functools.cache
def _get_pixel_coordinates() -> tuple[npt.NDArray[np.float64], ...]:
    """Return the x of each column and the y of each row, in metres."""
    return tuple((np.arange(size) - size / 2) / PIXELS_PER_METRE for size in (WIDTH, HEIGHT))


def _draw_disc(image: Image, centre: complex, radius: float, colour: tuple[int, int, int]) -> None:
    xs, ys = _get_pixel_coordinates()
    columns = slice(*np.searchsorted(xs, (centre.real - radius, centre.real + radius)))
    rows = slice(*np.searchsorted(ys, (centre.imag - radius, centre.imag + radius)))
    image[rows, columns][np.abs(xs[columns] + 1j * ys[rows, None] - centre) <= radius] = colour


@functools.cache
def _draw_pitch() -> Image:
    xs, ys = _get_pixel_coordinates()
    x, y, half_line_width = np.abs(xs), np.abs(ys[:, None]), 0.6 / PIXELS_PER_METRE
    image = np.full((HEIGHT, WIDTH, 3), GRASS, np.uint8)
    image[np.abs(np.hypot(x, y) - pitch.SET_PLAY_CLEARANCE) < half_line_width] = WHITE
    for min_x, max_x, max_y in (
        (0.0, pitch.HALF_LENGTH, pitch.HALF_WIDTH),
        (pitch.PENALTY_AREA_X, pitch.HALF_LENGTH, pitch.PENALTY_AREA_HALF_WIDTH),
        (pitch.GOAL_AREA_X, pitch.HALF_LENGTH, pitch.GOAL_AREA_HALF_WIDTH),
        (pitch.HALF_LENGTH, pitch.HALF_LENGTH + GOAL_DEPTH, pitch.GOAL_HALF_WIDTH),
    ):
        image[np.abs(np.maximum(np.maximum(min_x - x, x - max_x), y - max_y)) < half_line_width] = WHITE
    return image
