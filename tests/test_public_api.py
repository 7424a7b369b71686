import importlib
import re
from pathlib import Path

import pytest

ROWS = re.findall(
    r"^\| `((?:soccerteam|cevop)\.[\w.]+)` \| (.*?) \|",
    (Path(__file__).parents[1] / "docs/api.md").read_text(),
    re.MULTILINE,
)


def test_the_reference_page_is_parsed():
    assert len(ROWS) > 45


@pytest.mark.parametrize(("module_name", "names"), ROWS, ids=[module_name for module_name, _ in ROWS])
def test_each_listed_name_is_defined_in_its_module_and_documented(module_name, names):
    module = importlib.import_module(module_name)
    for name in re.findall(r"`(\w+)`", names):
        value = getattr(module, name)
        if callable(value):
            assert (value.__module__, value.__name__) == (module_name, name) and value.__doc__
