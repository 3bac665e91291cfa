"""Check the encoding that a user names against what the bytes show. Nothing is decoded by a guess."""

import codecs

from diacritizer.errors import DiacritizerError

BYTE_ORDER_MARK = "\ufeff"
# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
BYTE_ORDER_MARKS = {
    BYTE_ORDER_MARK.encode(name): name for name in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
}
# Python accepts these as text encodings, but no file is saved in them.
_NOT_FOR_FILES = {"charmap", "idna", "punycode", "raw-unicode-escape", "unicode-escape"}
_ASCII = bytes(range(128))


def known_encoding(name: str) -> str:
    """Python's own name for a text encoding. Raises DiacritizerError for any other name."""
    try:
        "".encode(name)
        if (own_name := codecs.lookup(name).name) not in _NOT_FOR_FILES:
            return own_name
    except (LookupError, ValueError):
        pass
    raise DiacritizerError(f"There is no encoding {name!r} for text files. Try utf-8, utf-16 or cp1256.")


def marked_encoding(head: bytes) -> str | None:
    """The encoding whose byte-order mark begins these bytes."""
    return next((name for mark, name in BYTE_ORDER_MARKS.items() if head.startswith(mark)), None)


def exact_encoding(encoding: str, head: bytes) -> str:
    """The codec that gives these bytes back as they came: it adds no byte-order mark, and keeps their order."""
    encoding = known_encoding(encoding).removesuffix("-sig")
    if encoding not in ("utf-16", "utf-32"):
        return encoding
    if (marked := marked_encoding(head)) and marked.startswith(encoding):
        return marked
    # The high byte of an ASCII character is 0, and that of an Arabic one is 6.
    width = len(" ".encode(f"{encoding}-le"))
    first, last = head[::width], head[width - 1 :: width]
    big_endian = first.count(0) + first.count(6) > last.count(0) + last.count(6)
    return f"{encoding}-be" if big_endian else f"{encoding}-le"


class Utf8Evidence:
    """Tells whether a stream is UTF-8, even with a few damaged bytes.

    Every byte is a character in cp1256 and its like, so decoding never fails when they are named by mistake.
    """

    _ENOUGH_BYTES = 4096

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        self._non_ascii = self._well_formed = 0

    def add(self, block: bytes) -> None:
        if self._non_ascii < self._ENOUGH_BYTES:
            self._non_ascii += len(block.translate(None, _ASCII))
            if b"\0" not in block:
                self._well_formed += len(self._decoder.decode(block).encode().translate(None, _ASCII))

    @property
    def is_convincing(self) -> bool:
        return self._well_formed > 0.8 * self._non_ascii
