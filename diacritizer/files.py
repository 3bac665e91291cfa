"""Read text exactly as it is, and write files whole or not at all."""

import codecs
import hashlib
import io
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from diacritizer.errors import DiacritizerError

BYTE_ORDER_MARK = "\ufeff"
ENCODING_OPTION = "If it is text, name its encoding with --encoding, such as cp1256 or utf-16."
SAVE_AS_UTF8 = "Save it as UTF-8."


def known_encoding(name: str) -> str:
    """Python's own name for a text encoding."""
    try:
        "".encode(name)
    except LookupError:
        raise DiacritizerError(f"There is no encoding {name!r}. Try utf-8, utf-16 or cp1256.") from None
    return codecs.lookup(name).name


def decode_stream(stream: io.BufferedIOBase, name: str, encoding: str, remedy: str = ENCODING_OPTION) -> Iterator[str]:
    """The stream's text as it arrives, with its line ends untouched."""
    decoder = codecs.getincrementaldecoder(encoding)()
    while True:
        arrived = stream.read1(1 << 19)
        try:
            text = decoder.decode(arrived, final=not arrived)
        except UnicodeError as error:
            raise DiacritizerError(f"{name} is not {encoding} text. {remedy}") from error
        if "\0" in text:
            raise DiacritizerError(f"{name} holds zero bytes, so it is not {encoding} text. {remedy}")
        yield text
        if not arrived:
            return


def read_text(path: Path, encoding: str = "utf-8", remedy: str = ENCODING_OPTION) -> str:
    """A whole file, without its byte-order mark."""
    with open(path, "rb") as stream:
        return "".join(decode_stream(stream, str(path), encoding, remedy)).removeprefix(BYTE_ORDER_MARK)


def split_lines(text: str) -> list[str]:
    """Lines as an editor numbers them: ended by LF, CRLF or CR."""
    return [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]


def join_lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes its name only once it is complete."""
    if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
        with open(path, "wb") as stream:
            yield stream
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise DiacritizerError(f"Cannot write {path}: its folder does not exist.")
    partial = target.with_name(f".{uuid.uuid4().hex[:12]}.partial")
    try:
        with open(partial, "xb") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_file(path: Path, content: str | bytes) -> None:
    with atomic_file(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def write_lines(path: Path, lines: list[str]) -> None:
    write_file(path, join_lines(lines))


def write_json(path: Path, value: Any) -> None:
    write_file(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def sha256(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def check_format(path: Path, kind: str, found: Any, newest: int) -> None:
    if not isinstance(found, int):
        raise DiacritizerError(f"{path} is not a diacritizer {kind}: it has no format version.")
    if found > newest:
        raise DiacritizerError(
            f"{path} is a {kind} of format {found}, and this version reads up to {newest}. Upgrade diacritizer."
        )
