import errno
import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from diacritizer import DiacritizerError
from diacritizer.files import atomic_file, open_output, write_file

NOBODY = 65534
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


@pytest.fixture
def public_file():
    """A file that another user can reach. pytest's own folders are private."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        Path(folder, "text").write_text("old text")
        yield Path(folder, "text")


@contextmanager
def as_nobody():
    os.setegid(NOBODY)
    os.seteuid(NOBODY)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(0)


def identity(path):
    status = path.stat()
    return status.st_uid, status.st_gid, status.st_mode


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, failure):
    path = tmp_path / "text.txt"
    path.write_text("old")
    with pytest.raises(type(failure)), atomic_file(path) as stream:
        stream.write(b"half")
        raise failure
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("text.txt", "old")]


def test_a_replaced_file_keeps_its_link_and_privacy(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_file(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_read_only_file_is_refused(public_file):
    public_file.chmod(0o444)
    with pytest.raises(DiacritizerError, match="read-only"):
        write_file(public_file, "new")
    assert public_file.read_text() == "old text"


@needs_root
def test_another_users_file_is_refused(public_file):
    public_file.chmod(0o644)
    with as_nobody(), pytest.raises(DiacritizerError, match="read-only"):
        write_file(public_file, "new")
    assert public_file.read_text() == "old text"


@needs_root
def test_root_keeps_the_owner_group_and_mode_but_not_the_time(public_file):
    os.chown(public_file, NOBODY, 12)
    os.utime(public_file, (0, 0))
    public_file.chmod(0o640)
    before = identity(public_file)
    write_file(public_file, "new")
    assert (identity(public_file), public_file.read_text()) == (before, "new") and public_file.stat().st_mtime


@needs_root
@pytest.mark.parametrize("folder_mode", [0o777, 0o1777, 0o555])
@pytest.mark.parametrize("text", ["", "new", "new and longer"])
def test_a_shared_file_stays_its_owners_in_any_folder(public_file, folder_mode, text):
    public_file.chmod(0o666)
    public_file.parent.chmod(folder_mode)
    before = identity(public_file)
    with as_nobody():
        write_file(public_file, text)
    assert (identity(public_file), public_file.read_text()) == (before, text)
    assert os.listdir(public_file.parent) == ["text"]


def test_hard_links_follow_a_users_output_but_not_our_own_files(public_file):
    link = public_file.with_name("link")
    os.link(public_file, link)
    with open_output(public_file) as stream:
        stream.write(b"edited")
    write_file(public_file, "next checkpoint")
    assert link.read_text() == "edited"


@pytest.mark.parametrize(
    ("failing_copy", "failure", "left"),
    [(1, OSError(errno.ENOSPC, "No space left on device"), "old text"), (2, KeyboardInterrupt(), "new and longer")],
)
def test_a_copy_in_place_is_never_left_half_done(public_file, monkeypatch, failing_copy, failure, left):
    os.link(public_file, public_file.with_name("link"))
    copies = []

    def copy(source, target):
        copies.append(target.write(source.read(2)))
        if len(copies) == failing_copy:
            raise failure
        target.write(source.read())

    monkeypatch.setattr(shutil, "copyfileobj", copy)
    with pytest.raises(type(failure)), open_output(public_file) as stream:
        stream.write(b"new and longer")
    assert public_file.read_text() == left
