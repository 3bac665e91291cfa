"""Write a file whole or not at all. A path that a user names for a result goes through `open_output`."""

import errno
import json
import os
import shutil
import stat
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from diacritizer.errors import DiacritizerError
from diacritizer.files.lines import join_lines


def write_file(path: Path, content: str | bytes) -> None:
    """Write bytes, or text as UTF-8, through `atomic_file`."""
    with atomic_file(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write the lines as UTF-8, with LF after each."""
    write_file(path, join_lines(lines))


def write_json(path: Path, value: Any) -> None:
    """Write indented JSON in which Arabic stays readable."""
    write_file(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")


@contextmanager
def atomic_file(path: Path, keep_hard_links: bool = False) -> Iterator[IO[bytes]]:
    """A binary stream whose content reaches `path` only if the block ends without an error.

    An old file keeps its owner, group, mode and symbolic links. Where a new file cannot take its place with all
    of these, the finished content is copied into it. A device or a named pipe is written as it is.

    Args:
        path: The file to write.
        keep_hard_links: Give the file's other names the new content too. By default they keep the old, so that
            a linked copy of a checkpoint stays a copy.

    Raises:
        DiacritizerError: The file is read-only, or its folder does not exist.
        OSError: Writing failed. The error names `path`.
    """
    old = existing(path)
    target = Path(os.path.realpath(path))
    partial = target.parent / f".{uuid.uuid4().hex[:12]}.partial"
    try:
        if old and not stat.S_ISREG(old.st_mode):
            with open(path, "wb") as device:
                yield device
            return
        _require_writable(path, target, old)
        with _open_draft(partial, replaces=old is not None) as draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            if old and not partial.exists():
                _copy_into(target, draft)
                return
        if not old:
            partial.replace(target)
        elif (keep_hard_links and old.st_nlink > 1) or not _take_place(partial, target, old):
            with open(partial, "rb") as finished:
                _copy_into(target, finished)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            partial.unlink()


def existing(path: Path) -> os.stat_result | None:
    """The status of what is at `path`, or None. Unlike `Path.exists`, it raises OSError for a loop of links."""
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def _require_writable(path: Path, target: Path, old: os.stat_result | None) -> None:
    if not target.parent.is_dir():
        raise DiacritizerError(f"Cannot write {path}: its folder does not exist.")
    # A rename needs no right to the file itself, and root has every right, so the system would stop neither.
    may_write = os.access(target, os.W_OK, effective_ids=os.access in os.supports_effective_ids)
    if old and not (may_write and old.st_mode & 0o222):
        raise DiacritizerError(f"Cannot write {path}: it is read-only. Name another file, or make it writable.")


def _open_draft(partial: Path, replaces: bool) -> IO[bytes]:
    """A replacement is private until it gets the old file's mode. It is made elsewhere if the folder is closed."""
    try:
        return open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if replaces else 0o666))
    except OSError as error:
        if replaces and error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            return tempfile.TemporaryFile()
        raise


def _take_place(partial: Path, target: Path, old: os.stat_result) -> bool:
    """False if the old file is someone else's, or is mounted on its own, as in a container."""
    try:
        new = partial.stat()
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            os.chown(partial, old.st_uid, old.st_gid)
        shutil.copystat(target, partial)  # the mode, and on Linux the access control list
        os.utime(partial)
        partial.replace(target)
    except OSError:
        return False
    return True


def _copy_into(target: Path, finished: IO[bytes]) -> None:
    """Overwrite a file in place, so that neither a full disk nor an interrupt leaves it half old and half new."""

    def copy_from(offset: int) -> None:
        with open(os.open(target, os.O_WRONLY | getattr(os, "O_BINARY", 0)), "wb") as stream:
            stream.seek(finished.seek(offset))
            shutil.copyfileobj(finished, stream)
            stream.flush()
            os.fsync(stream.fileno())

    def overwrite() -> None:
        copy_from(0)
        os.truncate(target, finished.tell())

    old_size = target.stat().st_size
    try:
        copy_from(old_size)  # the part that needs more room goes first, while the old content is still whole
    except BaseException:
        os.truncate(target, old_size)
        raise
    try:
        overwrite()
    except (KeyboardInterrupt, SystemExit):
        overwrite()
        raise
