import errno
import os

import pytest

from aphascope.engine.formats.atomic import write_atomically
from aphascope.engine.problems import Problem


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_atomically(path := tmp_path / "a", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Problem, match="a: not saved: No space"):
        write_atomically(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name == "nt", reason="links and permission bits")
def test_a_link_and_its_permissions_survive(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(Problem, match=r"absent.a: not saved"):
        write_atomically(tmp_path / "absent" / "a", b"new")
