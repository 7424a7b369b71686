import pytest

from soccerteam.core import yamlfile
from soccerteam.core.errors import UserError


class Engine(yamlfile.Section):
    power: float
    gears: list[int]


class Car(yamlfile.Section):
    engine: Engine


@pytest.fixture
def load_bytes(tmp_path):
    def load_bytes(data):
        (tmp_path / "defaults.yaml").write_text("engine: {power: 1, gears: [1, 2]}")
        (tmp_path / "car.yaml").write_bytes(data)
        return yamlfile.load_yaml(tmp_path / "car.yaml", Car, [tmp_path / "defaults.yaml"])

    return load_bytes


@pytest.mark.parametrize(
    ("data", "power", "gears"),
    [
        (b"", 1, [1, 2]),
        (b"engine:\n", 1, [1, 2]),
        (b"# mine\nengine:  # only this\n  power: 2  # kW\n", 2, [1, 2]),
        (b"engine: {power: 1e-3}", 0.001, [1, 2]),
        (b"\xef\xbb\xbfengine:\r\n  gears: [3]\r\n", 1, [3]),
    ],
)
def test_a_file_overrides_the_defaults(load_bytes, data, power, gears):
    assert load_bytes(data).engine == Engine(power=power, gears=gears)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"engine:\n  power: 2\n  powr: 3", r"car.yaml:3: unknown key `powr`"),
        (b"engine:\n  gears:\n  - 1\n  - top", r"car.yaml:4: .*engine.gears\[1\]"),
        (b"engine:\n  power: 2\n  power: 3", "car.yaml:3: the key `power` is given twice"),
        (b"engine:\n\tpower: 2", "car.yaml:2: .* a tab"),
        (b"engine:\n  power:\xc2\xa02\n  gears: [1]", "car.yaml:3: .* a no-break space"),
        (b"```yaml\nengine:\n```", "car.yaml:1: .* a Markdown fence"),
        pytest.param(b"[" + b"1," * 300_000 + b"]", "more lines and commas than the limit", id="dense"),
        (b"engine: [", "not valid YAML"),
        (b"engine: \xff", "not valid YAML"),
        (b"a: &a [1]\nb: *a", "car.yaml:2: aliases"),
        (b"[" * 50 + b"]" * 50, "nested deeper"),
    ],
)
def test_invalid_yaml_gives_a_one_line_error(load_bytes, data, message):
    with pytest.raises(UserError, match=message) as error_info:
        load_bytes(data)
    assert "\n" not in str(error_info.value)
