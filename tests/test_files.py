import errno

import pytest

from diacritizer.files import atomic_file, write_file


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
