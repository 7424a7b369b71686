import sys
from pathlib import Path

import pytest

from soccerteam.core.errors import UserError
from soccerteam.core.imports import import_object


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [directory for directory in sys.path if directory])


@pytest.mark.parametrize("file", ["statistics.py", "time.py", "random/__init__.py", "yaml.py"])
@pytest.mark.parametrize("is_indirect", [False, True])
def test_module_with_a_library_name_is_rejected(file, is_indirect):
    name = Path(file).parts[0].removesuffix(".py")
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text("Striker = 1\n")
    Path("clash_hooks.py").write_text(f"from {name} import Striker\n")
    with pytest.raises(UserError, match=f"{file}: the module name {name} clashes"):
        import_object(f"{'clash_hooks' if is_indirect else name}:Striker")


def test_a_clashing_file_that_is_not_imported_is_allowed():
    Path("statistics.py").touch()
    Path("plain_hooks.py").write_text("import math\nStriker = 1\n")
    assert import_object("plain_hooks:Striker") == 1
