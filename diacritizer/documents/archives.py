"""Zip archives, read within limits and written back with some of their parts changed."""

import codecs
import copy
import io
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from diacritizer.documents.reader import LONGEST_SOURCE, DocumentError
from diacritizer.documents.stretch import Stretch

MOST_PARTS = 20_000
#: In bytes, packed or unpacked.
LARGEST_ARCHIVE = 1_000_000_000
#: Real documents unpack to less than this many times their size, plus the allowance.
GREATEST_RATIO, RATIO_ALLOWANCE = 200, 10_000_000

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_HEAD = 16_384


def read_within_limit(stream: io.BufferedIOBase) -> bytes:
    """All the bytes of an archive. A file that is too large is refused unread."""
    is_too_large = False
    if stream.seekable():
        start = stream.tell()
        is_too_large = stream.seek(0, io.SEEK_END) - start > LARGEST_ARCHIVE
        stream.seek(start)
    content = io.BytesIO()
    while not is_too_large and (block := stream.read1(1 << 20)):
        content.write(block)
        is_too_large = content.tell() > LARGEST_ARCHIVE
    if is_too_large:
        raise DocumentError(f"is larger than the limit of {LARGEST_ARCHIVE:,} bytes. Split it.")
    return content.getvalue()


class Archive:
    """Nothing is unpacked to disk, so a part's name is never used as a path."""

    def __init__(self, content: bytes) -> None:
        with _as_damage():
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        entries = self._zip.infolist()
        if len(entries) > MOST_PARTS:
            raise DocumentError(f"has more parts than the limit of {MOST_PARTS:,}. Split it.")
        limit = min(LARGEST_ARCHIVE, GREATEST_RATIO * len(content) + RATIO_ALLOWANCE)
        # `zipfile` reads no more than the size that an entry declares.
        if sum(entry.file_size for entry in entries) > limit:
            raise DocumentError(f"unpacks to more than the limit of {limit:,} bytes for its size. Split it.")
        for entry in entries:
            if entry.flag_bits & _ENCRYPTED:
                raise DocumentError("is protected by a password. Save a copy without one.")
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise DocumentError("is packed by a method that documents may not use. Save it again.")
            # Some programs write a name in UTF-8 without saying so.
            if not entry.flag_bits & _UTF8_NAME:
                with suppress(UnicodeError):
                    entry.filename = entry.filename.encode("cp437").decode()
        self._entries = {entry.filename: entry for entry in entries}
        if len(self._entries) < len(entries):
            raise DocumentError("is damaged: two of its parts have the same name. Save it again.")
        self.names, self.size = self._entries.keys(), len(content)
        self._encodings: dict[str, str] = {}
        self._bytes_of_text = 0

    def head(self, name: str) -> str:
        """The start of a part, enough to tell what it is."""
        with _as_damage(), self._zip.open(self._entries[name]) as part:
            content = part.read(_HEAD)
        return content.decode(_encoding(content), "ignore")

    def text(self, name: str) -> str:
        if name not in self._entries:
            raise DocumentError(f"is damaged: its part {name} is missing. Save it again.")
        self._bytes_of_text += self._entries[name].file_size
        if self._bytes_of_text > LONGEST_SOURCE:
            raise DocumentError(f"holds more than the limit of {LONGEST_SOURCE:,} bytes of text and markup. Split it.")
        with _as_damage():
            content = self._zip.read(self._entries[name])
        self._encodings[name] = _encoding(content)
        try:
            return content.decode(self._encodings[name])
        except UnicodeError:
            raise DocumentError(f"has a part, {name}, that is neither UTF-8 nor UTF-16. Save it again.") from None

    def with_parts(self, texts: Mapping[str, str]) -> bytes:
        """The archive with these parts replaced. All keep their order, dates and method of packing."""
        result = io.BytesIO()
        with _as_damage(), zipfile.ZipFile(result, "w") as output:
            output.comment = self._zip.comment
            for name, entry in self._entries.items():
                with output.open(copy.copy(entry), "w") as target:
                    if name in texts:
                        target.write(texts[name].encode(self._encodings[name]))
                    else:
                        with self._zip.open(entry) as part:
                            shutil.copyfileobj(part, target)
        return result.getvalue()


#: An archive's format is one function. It yields the name and the stretch of each part that holds prose.
PartFinder = Callable[[Archive], Iterator[tuple[str, Stretch]]]


def _encoding(content: bytes) -> str:
    """XML in an archive is UTF-8, or UTF-16 with a byte-order mark."""
    return {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(content[:2], "utf-8")


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError):
        raise DocumentError("is damaged, or is not a zip archive. Save or download it again.") from None
