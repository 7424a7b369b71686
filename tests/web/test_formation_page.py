import shutil

import pytest

from browser import open_browser
from formation_samples import create_formation
from soccerteam.cli.main import main
from soccerteam.formation.formation_file import save_formation
from soccerteam.formation.formation_table import compute_positions
from soccerteam.formation.player_formation import Formation, Role, Sample

HTML_INJECTION = "</script><img src=x onerror=alert(1)>"


def read_points(browser):
    """Return the ball and the 11 positions that the page shows."""
    ball = browser.get_text("#ball").split(maxsplit=2)[2].split(", ")
    rows = [row.split("\t")[-2:] for row in browser.get_text("#players tbody").splitlines()]
    return [complex(*(float(text.replace("\N{MINUS SIGN}", "-")) for text in row)) for row in (ball, *rows)]


def test_page_shows_the_positions_of_the_kernel_for_a_dragged_ball(tmp_path):
    roles, samples = create_formation().roles, create_formation().samples
    formation = Formation([Role(HTML_INJECTION, "G"), *roles[1:]], [*samples, Sample(20 + 5j, [10j] * 11)])
    save_formation(formation, tmp_path / "my.conf")
    assert main(["formation", "show", str(tmp_path / "my.conf"), "-o", str(tmp_path / "page.html")]) == 0
    with open_browser(shutil.which("chromium") or pytest.skip("chromium is not on PATH")) as browser:
        browser.open_page(tmp_path / "page.html")
        assert browser.get_text("#summary") == "3-5-2, 6 samples" and HTML_INJECTION in browser.get_text("#players")
        for fractions, expected_ball in (((0.75, 0.3), 29.5 - 15j), ((0.01, 0.8), -54.9 + 22.5j)):
            browser.drag_pointer("#pitch", *fractions)
            browser.press_key("ArrowRight")
            ball, *positions = read_points(browser)
            assert ball == pytest.approx(expected_ball, abs=0.3)
            assert positions == pytest.approx(compute_positions(formation, [ball])[0], abs=0.03)
