import csv
import dataclasses
import io
import json
import shutil
from pathlib import Path

import pytest

from recorded import RECORDINGS_DIRECTORY
from soccerteam.protocol.gamelog import read_log, write_log


@pytest.fixture(autouse=True)
def logs(tmp_path):
    shutil.copy(RECORDINGS_DIRECTORY / "match.rcg.gz", tmp_path / "a.rcg.gz")
    shutil.copy(RECORDINGS_DIRECTORY / "json.rcg.gz", tmp_path / "b.json")


def test_analyse_prints_a_table_and_writes_a_page_next_to_the_log(soccerteam):
    table = soccerteam("analyse a.rcg.gz").out.splitlines()
    assert [line.split() for line in table[:2]] == [["Baseline", "SoccerTeam"], ["Goals", "0", "2"]]
    assert table[-1] == "Page: a.html"
    assert "<title>Baseline 0 : 2 SoccerTeam</title>" in Path("a.html").read_text()


def test_json_and_csv_have_equal_statistics_and_write_no_page(soccerteam):
    matches = json.loads(soccerteam("analyse a.rcg.gz b.json --json").out)["matches"]
    rows = list(csv.DictReader(io.StringIO(soccerteam("analyse a.rcg.gz b.json --csv").out)))
    teams = [match[side] for match in matches for side in ("left", "right")]
    assert [(row["team"], int(row["passes"])) for row in rows] == [(team["name"], team["passes"]) for team in teams]
    assert matches[0]["totals"]["kicks"] == int(rows[0]["kicks"]) + int(rows[1]["kicks"])
    assert not list(Path().glob("*.html"))


@pytest.mark.parametrize("name", ["=1+1", "-A1", "@SUM(A1)", "007", "1e5"])
def test_team_names_are_escaped_for_spreadsheets_and_terminals(soccerteam, name):
    write_log(Path("named.rcg"), dataclasses.replace(read_log(Path("b.json")), names=(name, "Team\x1b[2J")))
    assert next(csv.DictReader(io.StringIO(soccerteam("analyse named.rcg --csv").out)))["team"] == f"'{name}"
    assert "\x1b" not in soccerteam("analyse named.rcg --no-page").out


def test_invalid_log_does_not_prevent_analysis_of_the_others(soccerteam):
    Path("notes.txt").write_text("hello")
    Path("a.rcg").write_bytes(Path("a.rcg.gz").read_bytes()[:200_000])
    output = soccerteam("analyse a.rcg.gz notes.txt missing.rcg a.rcg -o pages", status=1)
    assert [line.split(": ")[1] for line in output.err.splitlines()] == ["notes.txt", "missing.rcg", "a.rcg"]
    assert "(cut short)" in output.out
    assert sorted(page.name for page in Path("pages").iterdir()) == ["a-2.html", "a.html"]


def test_only_a_page_is_overwritten_without_force(soccerteam):
    Path("a.html").write_text("mine")
    assert "--force" in soccerteam("analyse a.rcg.gz", status=1).err
    assert Path("a.html").read_text() == "mine"
    soccerteam("analyse a.rcg.gz --force")
    soccerteam("analyse b.json -o a.html")
    assert "<title>SoccerTeam 0 : 0 Baseline</title>" in Path("a.html").read_text()


def test_output_that_is_neither_a_page_nor_a_directory_is_rejected(soccerteam):
    assert "> FILE" in soccerteam("analyse a.rcg.gz --csv -o figures.csv", status=1).err
    assert not Path("figures.csv").exists()


def test_forecast_appears_in_every_format_and_writes_a_report(soccerteam):
    result = json.loads(soccerteam("analyse a.rcg.gz --forecast --json").out)
    ghosts, *references = (errors[0] for errors in result["forecast"].values())
    assert (result["forecast_error"], result["reference_error"]) == (ghosts, min(references))
    row = next(csv.DictReader(io.StringIO(soccerteam("analyse a.rcg.gz --forecast --csv").out)))
    assert float(row["forecast_error"]) == result["matches"][0]["forecast"]["left"]["ghosts"][0]
    assert "Scouting report: a.scouting.html" in soccerteam("analyse a.rcg.gz --forecast").out
    assert Path("a.scouting.html").exists()


@pytest.mark.parametrize("steps", [1, 15])
def test_log_too_short_to_forecast_is_reported(soccerteam, steps):
    log = read_log(Path("b.json"))
    write_log(Path("short.rcg"), dataclasses.replace(log, frames=log.frames[:steps], cut_short=True))
    assert "too little open play" in soccerteam("analyse short.rcg --forecast").out
    assert json.loads(soccerteam("analyse short.rcg --forecast --json").out)["forecast_error"] is None
