import json

import numpy as np
import pytest

from formation_samples import NAMES, TEXTS, TYPES, create_formation, get_positions
from soccerteam.core.errors import UserError
from soccerteam.formation.formation_file import MAX_FORMATION_BYTES, load_formation, save_formation
from soccerteam.formation.formation_table import compute_positions
from soccerteam.formation.json_format import format_json_formation
from soccerteam.formation.player_formation import Formation, Role, Sample, infer_role_types

ALL_TEXTS = TEXTS | {"json": json.dumps(json.loads(format_json_formation(create_formation())), indent=1)}
ENCODERS = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
    "shift_jis_comment": lambda text: ("# 守備\n" + text.rstrip()).encode("shift_jis"),
}


@pytest.mark.parametrize("encoding", ENCODERS)
@pytest.mark.parametrize("name", ALL_TEXTS)
def test_each_format_gives_the_positions_and_lines(tmp_path, name, encoding):
    (tmp_path / "my.conf").write_bytes(ENCODERS[encoding](ALL_TEXTS[name]))
    formation, ball = load_formation(tmp_path / "my.conf"), 20 - 8j
    expected = get_positions(0j if name.startswith("static") else ball)
    assert compute_positions(formation, [ball])[0] == pytest.approx(expected)
    assert ([role.name for role in formation.roles], infer_role_types(formation)) == (NAMES, TYPES)


def test_saved_file_has_the_types_and_mutual_pairs_that_librcsc_requires(tmp_path):
    (tmp_path / "old.conf").write_text(TEXTS["version2"])
    formation = load_formation(tmp_path / "old.conf")
    save_formation(formation, tmp_path / "new.conf")
    document = json.loads((tmp_path / "new.conf").read_text())
    assert document["method"] == "DelaunayTriangulation"
    assert document["role"][1] == {"number": 2, "name": "CenterBack", "type": "DF", "side": "L", "pair": 3}
    assert load_formation(tmp_path / "new.conf").samples == formation.samples


def test_unnamed_roles_get_their_line_from_their_depth():
    formation = Formation([Role("Player")] * 11, create_formation().samples)
    assert infer_role_types(formation) == TYPES


def test_ball_outside_the_triangles_gets_the_nearest_sample():
    assert compute_positions(create_formation(), [60 - 30j])[0] == pytest.approx(get_positions(54 - 36j))
    collinear = Formation(create_formation().roles, [Sample(x + 0j, get_positions(x)) for x in (0, 10, 20)])
    assert compute_positions(collinear, [12 + 5j])[0] == pytest.approx(get_positions(10))


def test_ties_between_mirrored_samples_are_broken_as_in_librcsc():
    """The expected values are librcsc's for this formation. The other diagonal gives 10 minus each."""
    points = [
        (-47.3, 11.9),
        (-31.7, 14.2),
        (-18.4, 9.6),
        (-3.3, 12.7),
        (9.1, 15.3),
        (24.6, 10.1),
        (37.9, 13.4),
        (51.2, 12.2),
    ]
    balls = [complex(x, sign * y) for x, y in points for sign in (-1, 1)]
    samples = [Sample(ball, [complex(10 * ((index // 2 + index) % 2))] * 11) for index, ball in enumerate(balls)]
    positions = compute_positions(Formation(create_formation().roles, samples), [-40, -25, -11, 3, 17, 31, 45])
    assert positions[:, 1].real == pytest.approx([9.89, 0.78, 9.48, 9.5, 0.77, 0.45, 0.11], abs=0.01)


def test_many_samples_on_one_circle_are_triangulated():
    balls = [complex(x, y) for x in range(-25, 26) for y in range(-25, 26) if x * x + y * y == 625]
    formation = Formation(create_formation().roles, [Sample(ball, get_positions(ball)) for ball in balls])
    queries = 22 * np.exp(1j * np.arange(50)) * np.linspace(0, 1, 50)
    assert compute_positions(formation, queries) == pytest.approx(np.array([get_positions(ball) for ball in queries]))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("version2", "DelaunayTriangulation", "NGNet", "2: expected the method DelaunayTriangulation or Static"),
        ("version2", "Triangulation 2", "Triangulation 7", "2: expected `{`, `Method,METHOD` or `Formation"),
        ("version2", "3 CenterBack 2\n", "", "6: expected `3 ROLE SYMMETRY`, got '4 Forward 0'"),
        ("version2", "Ball 0 0", "Ball 0,5 0", "70: expected a number, got '0,5'"),
        ("version2", "Ball 0 0", "Ball 54 35.8", "69: sample 4: its ball is within 0.5 m of the ball of sample 3"),
        ("version2", "Samples 2 5", "Samples 2 4", "69: expected `End Samples`, got '----- 4 -----'"),
        ("version2", "End Samples\nEnd\n", "", "81: expected `End Samples`, got the end of the file"),
        ("version1", "\n0 0 ", "\n0 ", "7: expected 24 coordinates"),
        ("static", "-50 0", "-5000 0", r"1: sample 0: \(-5000, 0\) has a coordinate outside ±200 m"),
        ("csv", "Size,5", "Size,4", "15: expected the end of the file"),
        ("json", '"x": -63.5', '"x": NaN', "90: expected a number, got 'NaN'"),
        ("json", '"number": 2,', '"number": 2', "14: not valid JSON at column 4"),
        ("json", '"number": 2,', '"number": 1,', "12: a second role with the number 1"),
        ("json", '"7": {', '"77": {', '84: this object has no key "7"'),
        ("json", '"7": {', '"6": {', "84: this object has the key '6' twice"),
        ("json", "DelaunayTriangulation", "Static", "135: a static formation has one sample, got 5"),
        ("json", '"version": ""', '"version": ' + "[" * 100_000, "1: the JSON is nested too deeply"),
        ("static", "\n", "\n" * (MAX_FORMATION_BYTES + 1), " larger than the limit of 1,000,000 bytes"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_file_gets_its_line_and_cause(tmp_path, name, old, new, message):
    (tmp_path / "my.conf").write_text(ALL_TEXTS[name].replace(old, new, 1))
    with pytest.raises(UserError, match=f"my.conf:{message}"):
        load_formation(tmp_path / "my.conf")


def test_more_samples_than_librcsc_reads_are_refused():
    with pytest.raises(ValueError, match="sample 128: more samples than the limit of 128"):
        Formation(create_formation().roles, [Sample(complex(x), get_positions(0j)) for x in range(129)])
