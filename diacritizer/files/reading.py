"""Open an input, and read its text as a stream or whole."""

import codecs
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import cast

from diacritizer.errors import DiacritizerError
from diacritizer.files.encodings import (
    BYTE_ORDER_MARK,
    BYTE_ORDER_MARKS,
    Utf8Evidence,
    exact_encoding,
    marked_encoding,
)
from diacritizer.files.lines import keep_crlf_whole

#: Stands for standard input or standard output.
STANDARD = Path("-")
SAVE_AS_UTF8 = "Save it as UTF-8."
_NOT_TEXT = {
    b"%PDF-": "a PDF. Use the document that it was made from, or take its text out, for example with pdftotext.",
    b"PK\3\4": "a zip archive, not text. Unpack it. If it is a .docx or .epub, give it that extension or --format.",
    b"\xd0\xcf\x11\xe0": "an old Office document (.doc or .xls), or has a password. Save it as .docx, CSV or text.",
    b"\x1f\x8b": "compressed with gzip. Unpack it first.",
}
_BLOCK_BYTES = 1 << 19


def input_name(path: Path) -> str:
    """What a message calls the input."""
    return "Standard input" if path == STANDARD else str(path)


def open_input(path: Path) -> AbstractContextManager[io.BufferedIOBase]:
    """The bytes of a file, or of standard input for `-`."""
    return nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer)) if path == STANDARD else open(path, "rb")


def read_text(path: Path, encoding: str = "utf-8", remedy: str | None = None) -> str:
    """All the text of a file, or of standard input for `-`, without its byte-order mark.

    `encoding`, `remedy` and the errors are those of `TextSource`.
    """
    with open_input(path) as stream:
        return "".join(TextSource(stream, input_name(path), encoding, remedy)).removeprefix(BYTE_ORDER_MARK)


def refuse_binary(head: bytes, name: str) -> None:
    """Raise `DiacritizerError` with the way forward, if these first bytes are those of a known binary format."""
    for signature, description in _NOT_TEXT.items():
        if head.startswith(signature):
            raise DiacritizerError(f"{name} is {description}")


class TextSource:
    """A stream's text. Iterate once, for chunks as they arrive, with line ends and byte-order mark untouched.

    Args:
        stream: The bytes. Their first block is read at once.
        name: What messages call the stream.
        encoding: The encoding that the user named.
        remedy: What to do about a wrong encoding, where there is no `--encoding` to advise.

    Raises:
        DiacritizerError: The bytes are not text, or not in this encoding.
    """

    def __init__(self, stream: io.BufferedIOBase, name: str, encoding: str, remedy: str | None = None) -> None:
        self.name, self._stream, self._remedy = name, stream, remedy
        #: Called with the size of each block of bytes, once its text has been taken.
        self.advance: Callable[[float], None] | None = None
        self._head = self._read_head()
        #: Encoding the text in this gives back the stream's bytes.
        self.encoding = exact_encoding(encoding, self._head)
        refuse_binary(self._head, name)
        self._marked = marked_encoding(self._head)
        if self._marked not in (None, self.encoding):
            raise self._other_encoding(self._marked)

    def __iter__(self) -> Iterator[str]:
        return keep_crlf_whole(self._decode())

    def _read_head(self) -> bytes:
        """A pipe may deliver a signature in parts. Ordinary text is never kept waiting."""
        head = b""
        while any(known != head and known.startswith(head) for known in (*_NOT_TEXT, *BYTE_ORDER_MARKS)):
            if not (block := self._stream.read1(_BLOCK_BYTES)):
                break
            head += block
        return head

    def _decode(self) -> Iterator[str]:
        decoder, utf8, position = codecs.getincrementaldecoder(self.encoding)(), Utf8Evidence(), 0
        rest = iter(lambda: self._stream.read1(_BLOCK_BYTES), b"") if self._head else ()
        for block in chain([self._head], rest, [b""]):
            position += len(block)
            utf8.add(block)
            if utf8.is_convincing and not self._marked and self.encoding != "utf-8":
                raise self._other_encoding("utf-8")
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeDecodeError as error:
                if not (self._marked or utf8.is_convincing):
                    raise self._unknown_encoding(f"is not {self.encoding} text") from error
                byte = position - len(error.object) + error.start + 1
                raise DiacritizerError(
                    f"{self.name} is {self.encoding} text, but damaged or cut short at byte {byte:,}. Mend it there."
                ) from error
            if "\0" in text:
                raise self._unknown_encoding(f"holds zero bytes, so it is not {self.encoding} text")
            yield text
            if self.advance:
                self.advance(len(block))

    def _other_encoding(self, actual: str) -> DiacritizerError:
        family = actual.removesuffix("-le").removesuffix("-be")
        remedy = self._remedy or ("Leave --encoding out." if family == "utf-8" else f"Give --encoding {family}.")
        return DiacritizerError(f"{self.name} is {actual.upper()} text, not {self.encoding}. {remedy}")

    def _unknown_encoding(self, problem: str) -> DiacritizerError:
        remedy = self._remedy or "If it is text, name its encoding with --encoding, such as cp1256 or utf-16."
        return DiacritizerError(f"{self.name} {problem}. {remedy}")
