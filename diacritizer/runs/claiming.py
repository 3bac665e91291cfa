"""The one way to take a folder for a run, a sweep or an evaluation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from diacritizer.errors import DiacritizerError
from diacritizer.runs.folder import is_finished

LOCK = ".lock"


@contextmanager
def claim(folder: Path, require_own: Callable[[], None] | None = None, resumable: bool = False) -> Iterator[None]:
    """Hold the folder against every other process. If nothing gets written, a folder made here is removed again.

    Args:
        require_own: to resume. It is called if the folder is in use, and raises unless this same work left it so.
        resumable: whether to suggest `--resume`.

    Raises:
        DiacritizerError: if the folder holds a finished run or anything that is not ours, or another process has it.
    """
    _require_unfinished(folder)
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK).acquire(blocking=False)
    except Timeout:
        raise DiacritizerError(f"Another run is using {folder}. Wait for it, or name another folder with -o.") from None
    try:
        with lock:
            _require_unfinished(folder)
            if contents(folder):
                if not require_own:
                    advice = ", or if it holds a stopped run, add --resume" * resumable
                    raise DiacritizerError(f"{folder} is not empty. Name another folder with -o{advice}.")
                require_own()
            yield
    finally:
        _tidy(folder, made)


def contents(folder: Path) -> set[str]:
    """A hidden file does not count: it may be all that a killed run left."""
    return {path.name for path in folder.iterdir() if not path.name.startswith(".")}


def _require_unfinished(folder: Path) -> None:
    if is_finished(folder):
        raise DiacritizerError(
            f"{folder} holds a finished run, which is never overwritten. Name another folder with -o."
        )


def _tidy(folder: Path, made: list[Path]) -> None:
    # The lock's file may go only while it is held, or two later runs could each lock a file of their own.
    with suppress(OSError), FileLock(folder / LOCK).acquire(blocking=False):
        (folder / LOCK).unlink()
    with suppress(OSError):
        for path in made:
            path.rmdir()
