import shutil

import pytest

from browser import open_browser
from soccerteam.agents.team import Team
from soccerteam.tournaments.page import write_tournament_page
from soccerteam.tournaments.runner import play_tournament
from soccerteam.tournaments.schedule import create_schedule
from tournament_results import create_summary

HTML_INJECTION = "</script><img src=x onerror=alert(1)><!--$data"


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    """The tournament is played before the browser starts, because its workers are forked."""
    directory = tmp_path_factory.mktemp("cup #1")
    schedule = create_schedule([Team(name, baseline=True) for name in "AB"], options=["server::half_time=1"])
    play_tournament(schedule, directory)
    return directory


@pytest.fixture(scope="module")
def browser(output_directory):
    executable_path = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with open_browser(executable_path) as browser:
        yield browser


@pytest.mark.parametrize(("selector", "target"), [("#cross-table a", "series.html"), (".scores a", "match-001.html")])
def test_links_lead_to_the_series_and_the_match(browser, output_directory, selector, target):
    browser.open_page(output_directory / "tournament.html")
    browser.click_element(selector)
    assert browser.get_text("#name1") == "B"
    assert browser.evaluate_script("location.href") == (output_directory / "A.vs.B" / target).resolve().as_uri()


def test_page_qualifies_figures_after_an_exclusion_and_escapes_flags(browser, tmp_path):
    summary = create_summary({("A", "B"): [(1, 0), (0, 5, HTML_INJECTION)]}, team_faults={"B": HTML_INJECTION})
    write_tournament_page(tmp_path / "page.html", summary)
    browser.open_page(tmp_path / "page.html")
    assert browser.get_text("#faults") == f"B failed: {HTML_INJECTION}"
    assert browser.evaluate_script("document.images.length") == 0
    titles = browser.get_text("#standings").lower()
    assert "without the matches left out" in titles and "with the matches left out" in titles
    assert browser.get_text("#cross-table a") == "+1.00*"
    assert browser.get_text(".scores").splitlines() == ["1 : 0", "0 : 5 (left out)"]
