import errno
import os

import pytest

from soccerteam.core.errors import UserError
from soccerteam.core.files import read_limited_bytes, write_atomically


def test_reading_stops_at_the_limit(tmp_path):
    (path := tmp_path / "file").write_bytes(b"12345")
    assert read_limited_bytes(path, 5) == b"12345"
    with pytest.raises(UserError, match="limit of 4 bytes"):
        read_limited_bytes(path, 4)


def test_full_disk_leaves_only_the_old_file(tmp_path, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(UserError, match="No space left"):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_writing_follows_a_symbolic_link(tmp_path):
    (link := tmp_path / "link").symlink_to(tmp_path / "target")
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (tmp_path / "target").read_bytes() == b"new"
