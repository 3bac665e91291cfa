"""Stream files or standard input through a function, to standard output or a file."""

import codecs
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import cast

import click

from diacritizer.display.progress import progress_bar
from diacritizer.errors import DiacritizerError
from diacritizer.files import BYTE_ORDER_MARK, atomic_file, decode_stream

STANDARD = Path("-")


def filter_text(
    files: Sequence[Path],
    output: Path | None,
    encoding: str,
    change: Callable[[Iterable[str]], Iterable[str]],
    output_encoding: str | None = None,
) -> None:
    """Text goes out in the encoding that it came in, unless another is named."""
    to_file = output not in (None, STANDARD)
    shows_bar = bool(files) and all(path.is_file() for path in files) and (to_file or not sys.stdout.isatty())
    bar = progress_bar("Reading", sum(path.stat().st_size for path in files)) if shows_bar else nullcontext(None)
    with atomic_file(cast(Path, output)) if to_file else nullcontext(sys.stdout.buffer) as sink, bar as advance:
        for path in files or [STANDARD]:
            with _open(path) as source:
                if path.is_file() and os.path.sameopenfile(source.fileno(), sink.fileno()):
                    raise DiacritizerError(
                        f"{path} is both the input and standard output. Use -o to change a file in place."
                    )
                exact = _exact_encoding(encoding, source)
                chunks = decode_stream(source, _name(path), exact)
                encoder = codecs.getincrementalencoder(output_encoding or exact)()
                for text in change(_counted(chunks, exact, advance) if advance else chunks):
                    try:
                        sink.write(encoder.encode(text))
                    except UnicodeEncodeError as error:
                        raise DiacritizerError(
                            f"The result cannot be written in {encoding}. Convert {_name(path)} to UTF-8."
                        ) from error
                    sink.flush()


def read_whole(path: Path, encoding: str) -> str:
    with _open(path) as source:
        return "".join(decode_stream(source, _name(path), encoding)).removeprefix(BYTE_ORDER_MARK)


def _open(path: Path) -> io.BufferedReader:
    return cast(io.BufferedReader, click.open_file(str(path), "rb"))


def _name(path: Path) -> str:
    return "Standard input" if path == STANDARD else str(path)


def _exact_encoding(encoding: str, source: io.BufferedReader) -> str:
    """These codecs write their own byte-order mark and byte order, and the input's must come back."""
    if encoding in ("utf-16", "utf-32"):
        big_endian = source.peek(4).startswith(BYTE_ORDER_MARK.encode(f"{encoding}-be"))
        return f"{encoding}-be" if big_endian else f"{encoding}-le"
    return encoding.removesuffix("-sig")


def _counted(chunks: Iterable[str], encoding: str, advance: Callable[[float], None]) -> Iterator[str]:
    for chunk in chunks:
        yield chunk
        advance(len(chunk.encode(encoding)))
