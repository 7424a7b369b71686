import hashlib
from pathlib import Path

import pytest

from soccerteam.core.errors import UserError
from soccerteam.knowledge import kb_file
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.knowledge.plan import Strategy

VERSION_1_PATH = Path(__file__).parent / "data" / "version1.kb"
VALID_BYTES = VERSION_1_PATH.read_bytes()


def add_preamble(content):
    return kb_file.PREAMBLE.pack(kb_file.MAGIC, 1, hashlib.sha256(content).digest()) + content


def test_version_1_stays_readable():
    base = kb_file.load_kb(VERSION_1_PATH)
    (plan,) = base.plans
    corner, shot = base.get_steps(plan)
    assert (plan.start.ball, plan.start.holder, plan.roles[8]) == (51.5 - 33j, 6, 9)
    assert corner.moves[6].item() == (Strategy.PASS, -10 + 21j, 8)
    assert shot.result.ball == 52.5 + 5j


def test_load_then_save_gives_identical_bytes(tmp_path):
    kb_file.save_kb(kb_file.load_kb(kb_file.SHIPPED_PLANS_PATH), tmp_path / "copy.kb")
    assert (tmp_path / "copy.kb").read_bytes() == kb_file.SHIPPED_PLANS_PATH.read_bytes()


def test_an_empty_base_keeps_its_metadata(tmp_path):
    kb_file.save_kb(KnowledgeBase(metadata={"seed": 3}), tmp_path / "empty.kb")
    base = kb_file.load_kb(tmp_path / "empty.kb")
    assert (len(base.plans), base.metadata) == (0, {"seed": 3})


INVALID_FILES = {
    "not a knowledge base": b"plans: []",
    "truncated": VALID_BYTES[:20],
    "checksum": VALID_BYTES[:-1] + b"\x07",
    "version 3 is newer": VALID_BYTES[:8] + b"\x03" + VALID_BYTES[9:],
    "header": add_preamble(b"{\n"),
    "length": add_preamble(b'{"plans":999999999999,"steps":0,"origin":{}}\n'),
    "holder is out of range": add_preamble(VALID_BYTES[kb_file.PREAMBLE.size : -1] + b"\x63"),
}


@pytest.mark.parametrize("message", INVALID_FILES)
def test_an_invalid_file_is_rejected(tmp_path, message):
    (path := tmp_path / "file.kb").write_bytes(INVALID_FILES[message])
    with pytest.raises(UserError, match=rf"file\.kb: .*{message}"):
        kb_file.load_kb(path)


def test_only_force_overwrites_another_kind_of_file(tmp_path):
    (path := tmp_path / "notes.txt").write_text("user data")
    with pytest.raises(UserError, match="--force"):
        kb_file.save_kb(KnowledgeBase(), path)
    assert path.read_text() == "user data"
    kb_file.save_kb(KnowledgeBase(), path, force=True)
    kb_file.save_kb(kb_file.load_kb(VERSION_1_PATH), path)
    assert path.read_bytes() == VALID_BYTES


def test_an_out_of_range_position_is_not_saved(tmp_path):
    base = kb_file.load_kb(VERSION_1_PATH)
    base.steps[0].result.ball = 400
    with pytest.raises(UserError, match="position or offset"):
        kb_file.save_kb(base, tmp_path / "far.kb")
    assert not list(tmp_path.iterdir())
