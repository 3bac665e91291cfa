"""The one way to open an output that a user names. It knows what the output may replace."""

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from io import UnsupportedOperation
from pathlib import Path
from typing import IO

from diacritizer.errors import DiacritizerError
from diacritizer.files.reading import STANDARD, input_name
from diacritizer.files.writing import atomic_file, existing

#: A folder with the first of these holds a finished run, and one with the second an unfinished run.
RUN_RECORD, CHECKPOINT = "run.json", "checkpoint.npz"
_MODEL_SUFFIXES = (".onnx", ".hmm.json")
_DESCRIPTOR = re.compile(r"(?:/dev|/proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d+)")


@contextmanager
def open_output(path: Path | None, inputs: Iterable[Path] = (), edited: Path | None = None) -> Iterator[IO[bytes]]:
    """A binary stream for a command's result.

    A file is written whole or not at all, by `atomic_file`. A stream that is already open, such as /dev/stdout or
    /dev/fd/3, is written where it stands, so `>> log` appends.

    Args:
        path: The output. None or `-` is standard output.
        inputs: The files that the command reads, with `-` for standard input. The output may be none of them.
        edited: One more input, which the result is a new version of, and so may replace.

    Raises:
        DiacritizerError: The output is an input, a model, a file of a run, or read-only. Nothing was written.
    """
    opened: AbstractContextManager[IO[bytes]] | None
    if path is None or path == STANDARD:
        opened = nullcontext(sys.stdout.buffer)
    elif not (opened := _open_descriptor(path)):
        _require_replaceable(path, inputs)
        with atomic_file(path, keep_hard_links=True) as stream:
            yield stream
        return
    with opened as stream:
        if source := _same_file(_status(stream), [*inputs, *filter(None, [edited])]):
            remedy = "Use -o with its name to change a file in place." if source == edited else "Name another output."
            raise DiacritizerError(f"{input_name(source)} is both an input and the output. {remedy}")
        yield stream
        stream.flush()


def _require_replaceable(path: Path, inputs: Iterable[Path]) -> None:
    old, target = existing(path), Path(os.path.realpath(path))
    in_run = any((target.parent / name).exists() for name in (RUN_RECORD, CHECKPOINT))
    if _same_file(old, inputs):
        kind = "an input of this command"
    elif in_run and (old or target.name in (RUN_RECORD, CHECKPOINT)):
        kind = "in the folder of a run"
    elif old and target.name.endswith(_MODEL_SUFFIXES):
        kind = "a model"
    else:
        return
    raise DiacritizerError(f"{path} is {kind}, so it is not overwritten. Name another output.")


def _same_file(output: os.stat_result | None, inputs: Iterable[Path]) -> Path | None:
    """The input that is this file under any name. A terminal or /dev/null may well be both input and output."""
    if output and stat.S_ISREG(output.st_mode):
        for path in inputs:
            status = _status(sys.stdin) if path == STANDARD else existing(path)
            if status and os.path.samestat(status, output):
                return path
    return None


def _status(stream: IO) -> os.stat_result | None:
    try:
        return os.fstat(stream.fileno())
    except UnsupportedOperation:  # a stream in memory
        return None


def _open_descriptor(path: Path) -> IO[bytes] | None:
    """The open stream that a path stands for, if any. Its links are followed one by one, up to the descriptor."""
    existing(path)  # a loop of links ends here
    while True:
        path = Path(os.path.realpath(path.parent), path.name)
        if descriptor := _DESCRIPTOR.fullmatch(str(path)):
            break
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    if descriptor["process"] in (None, str(os.getpid())) and path.exists():
        return open(int(descriptor["number"]), "wb", closefd=False)
    return open(path, "ab")
