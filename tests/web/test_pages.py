import dataclasses
import shutil
from pathlib import Path

import numpy as np
import pytest

from browser import open_browser
from recorded import RECORDINGS_DIRECTORY
from soccerteam.agents.trace import BeliefRecord, DecisionRecord, Trace, save_traces
from soccerteam.analysis.plan_usage import align_records
from soccerteam.core.records import allocate
from soccerteam.game.modes import RIGHT
from soccerteam.knowledge.kb_file import SHIPPED_PLANS_PATH
from soccerteam.matches.page import write_match_page
from soccerteam.matches.series_page import SeriesPageEntry, write_series_page
from soccerteam.matches.statistics import match_statistics
from soccerteam.protocol.gamelog import read_log
from soccerteam.reports.forecast import scout_log
from soccerteam.reports.scouting_page import write_scouting_page
from soccerteam.skills.intent import IntentType

HTML_INJECTION = "</script><img src=x onerror=alert(1)><!--$data"


@pytest.fixture(scope="module")
def browser():
    executable_path = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with open_browser(executable_path) as browser:
        yield browser


@pytest.fixture(scope="module")
def log():
    return read_log(RECORDINGS_DIRECTORY / "match.rcg.gz")


def test_replay_responds_to_keys_and_escapes_team_names(browser, log, tmp_path):
    write_match_page(
        tmp_path / "page.html", dataclasses.replace(log, names=(HTML_INJECTION, "Plain")), flags=[HTML_INJECTION]
    )
    browser.open_page(tmp_path / "page.html", "step=200&player=4")
    assert (browser.get_text("#name0"), browser.evaluate_script("document.images.length")) == (HTML_INJECTION, 0)
    assert browser.get_text("#subtitle").startswith(f"Flagged: {HTML_INJECTION}.")
    assert browser.get_text("#stamina") == f"stamina {log.frames[200].players[3].stamina / 80:.0f}%"
    before = browser.evaluate_script("pitch.toDataURL()")
    browser.press_key("ArrowRight")
    assert browser.get_text("#time") == str(log.frames[201].time)
    assert browser.evaluate_script("pitch.toDataURL()") != before
    browser.press_key("End")
    assert (browser.get_text("#score"), browser.get_text("#mode")) == ("0 : 2", "time over")
    browser.press_key("p")
    assert (browser.get_text("#score"), browser.get_text(".play")) == ("0 : 1", "Pause")
    browser.press_key(" ")
    assert browser.get_text(".play") == "Play"
    assert browser.evaluate_script("goals.children.length") == 2


def test_mouse_seeks_selects_a_player_and_jumps_to_a_goal_and_space_pauses(browser, log, tmp_path):
    write_match_page(tmp_path / "page.html", log)
    browser.open_page(tmp_path / "page.html", "step=200")
    goalie_pos = log.frames[200].players[11].pos
    length, width = browser.evaluate_script("[pitch.width, pitch.height]")
    browser.click_element("#pitch", 0.5 + goalie_pos.real / 114, 0.5 + goalie_pos.imag / 114 * length / width)
    assert browser.evaluate_script("document.getElementById('selected-player').value") == f"{log.names[1]} 1"
    browser.click_element("input[type=range]", x_fraction=0.999)
    assert browser.get_text("#mode") == "time over"
    browser.click_element("#goals button")
    assert (browser.get_text("#score"), browser.get_text(".play")) == ("0 : 0", "Pause")
    browser.press_key(" ")
    assert browser.get_text(".play") == "Play"


def test_trace_next_to_the_log_shows_the_plan_and_action_candidates(browser, log, soccerteam):
    decisions, beliefs = allocate(DecisionRecord, len(log.frames)), allocate(BeliefRecord, len(log.frames))
    decisions["time"], decisions["frame"], decisions["plan"] = log.frames["time"], RIGHT, -1
    decisions["plan"][100], decisions["step"][100] = 70_000, 1
    decisions["back"][100], decisions["middle"][100], decisions["front"][100] = 4, 5, 1
    decisions[100].intent.intent_type, decisions[100].intent.receiver = IntentType.KICK, 8
    candidate = beliefs[100].candidates[8]
    candidate.intent_type = IntentType.KICK
    candidate.receiver = 8
    candidate.probability = 0.75
    candidate.expected_value = -0.012
    shutil.copy(RECORDINGS_DIRECTORY / "match.rcg.gz", "game.rcg.gz")
    save_traces(Path("game.trace.npz"), [Trace(RIGHT, 7, False, log.game, decisions, beliefs, b"")])
    soccerteam("analyse game.rcg.gz")
    browser.open_page(Path("game.html"), "step=100&player=18")
    assert "Plan\t70000, step 2 (1/1)\nDistribution\t4-5-1" in browser.get_text("#plan-state")
    assert "Chose\tpass to 9" in browser.get_text("#decision")
    assert "pass to 9\t75%\t\N{MINUS SIGN}0.012" in browser.get_text("#decision")
    browser.press_key("ArrowLeft")
    assert "Plan\tnone" in browser.get_text("#plan-state")


def test_trace_is_aligned_with_the_log_across_stopped_and_missed_cycles():
    record_indices, has_record = align_records(np.array([1, 2, 2, 2, 3, 4]), np.array([0, 1, 2, 2, 4]))
    assert (record_indices[has_record].tolist(), has_record.tolist()) == (
        [1, 2, 3, 3, 4],
        [True, True, True, True, False, True],
    )


def test_series_page_excludes_incomplete_matches_and_tracks_swapped_sides(browser, log, tmp_path):
    statistics = match_statistics(log)
    entries = [
        SeriesPageEntry(number=1, statistics=statistics, swapped=True, page="match #1.html"),
        SeriesPageEntry(number=2, statistics=statistics, flag=HTML_INJECTION),
        SeriesPageEntry(number=3, statistics=None, flag="the server died"),
        SeriesPageEntry(number=4, statistics=statistics, swapped=True, flag="hooks raised", completed=True),
    ]
    write_series_page(tmp_path / "index.html", ("Ours", HTML_INJECTION), entries, margin=0.5, notes=[HTML_INJECTION])
    browser.open_page(tmp_path / "index.html")
    expected = ("counted\n\n2", "3 flagged, 2 left out", "2.00 : 0.00", "+2.00 ± 0.50", "without the 2 left out")
    assert [text for text in expected if text.lower() not in browser.get_text("#tiles").lower()] == []
    assert browser.get_text("#notes") == HTML_INJECTION
    assert HTML_INJECTION in browser.get_text("#matches")
    assert browser.evaluate_script("[...document.links].map((link) => link.href)") == [
        (tmp_path / "match #1.html").as_uri()
    ]


def test_the_page_of_a_shipped_plan_shows_its_rollout_and_margin(browser, soccerteam):
    soccerteam(f"replay {SHIPPED_PLANS_PATH} --plan 3 --step 1 -o plan.html")
    browser.open_page(Path("plan.html"))
    assert "goals a use (95%" in browser.get_text("#criteria")
    assert "The pitch shows the real agents" in browser.get_text("#criteria")
    assert browser.evaluate_script("document.querySelector('#convergence polyline').points.length") > 10


def test_plan_page_shows_steps_criteria_and_curves(browser, soccerteam):
    soccerteam("plan 4 --workers 1 -o plans.kb")
    soccerteam("replay plans.kb --plan 3 --step 1 -o plan.html")
    browser.open_page(Path("plan.html"))
    browser.press_key("ArrowRight")
    assert browser.get_text("[aria-pressed=true]").startswith("Step 2")
    assert browser.evaluate_script("document.querySelectorAll('polyline').length") == 5
    assert "move_in_field\t1.00" in browser.get_text("#criteria")


def test_evolution_page_has_a_chart_for_each_stage(browser, soccerteam, tmp_path):
    soccerteam("evolve keepaway --population 3 --generations 3 -n 2 -o run")
    browser.open_page(tmp_path / "run/evolution.html")
    assert browser.evaluate_script("document.querySelectorAll('svg').length") == 3
    assert "cycles held" in browser.get_text("#survivors")


def test_scouting_report_responds_to_the_pointer_and_the_slider(browser, log, tmp_path):
    write_scouting_page(tmp_path / "page.html", (HTML_INJECTION, "Plain"), scout_log(log), force=False)
    browser.open_page(tmp_path / "page.html")
    assert (browser.get_text("#name0"), browser.evaluate_script("document.images.length")) == (HTML_INJECTION, 0)
    assert browser.evaluate_script("team1.querySelector('tbody').children.length") == 11
    for canvas, control in (("formations", "#formations"), ("forecast", "#observation")):
        before = browser.evaluate_script(f"{canvas}.toDataURL()")
        browser.click_element(control, 0.9)
        assert browser.evaluate_script(f"{canvas}.toDataURL()") != before
