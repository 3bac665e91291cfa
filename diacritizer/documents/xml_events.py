"""Parse XML with Expat into elements and the offsets of text. Entities are neither expanded nor fetched."""

import re
from collections.abc import Container, Iterator
from functools import cache
from typing import Any
from xml.parsers import expat

from diacritizer.documents.reader import DocumentError

DEEPEST_NESTING = 1000
OPEN, CLOSE, TEXT, CDATA = "open", "close", "text", "cdata"
#: (OPEN, name, attributes), (CLOSE, name, None), or (TEXT or CDATA, start, end) with offsets into the source.
Event = tuple[str, Any, Any]

_BYTES_AT_ONCE = 1 << 20
_DECLARATION = re.compile(r"\ufeff?(?:\s*<\?xml\s[^<>]*\?>)?")
_HAS_DOCTYPE = re.compile(r"(?:\s|<\?[^<>]*\?>|<!--(?:[^-]|-[^-])*-->)*<!DOCTYPE")
_NESTED_ENTITY = re.compile(r"[&%](?!(?:amp|lt|gt|quot|apos);)[^\s#&%;]+;")


def local_name(name: str) -> str:
    """An element's name without its prefix, which a document is free to choose."""
    return name.rpartition(":")[2]


def xml_events(source: str, names: Container[str] | None = None) -> Iterator[Event]:
    """The events of a document, or of a fragment with several elements at its top.

    With `names`, only elements of these local names give events, which is much quicker where most are styling.

    Raises `DocumentError` if it is not well formed, is nested too deeply, or builds entities out of entities.
    """
    return _Parser(source, names).events()


class _Parser:
    def __init__(self, source: str, names: Container[str] | None) -> None:
        self._is_wanted = cache(lambda name: names is None or local_name(name) in names)
        # The source is decoded already, so its declaration is passed over. A fragment is given a root.
        declaration = _DECLARATION.match(source)
        start = declaration.end() if declaration else 0
        opening, closing = ("", "") if _HAS_DOCTYPE.match(source, start) else ("<_>", "</_>")
        self._bytes = (opening + source[start:] + closing).encode("utf-8", "surrogatepass")
        self._lines_passed = source.count("\n", 0, start)
        #: One place as Expat counts it, in bytes, and as the source does.
        self._byte, self._offset = 0, start - len(opening)
        self._events: list[Event] = []
        self._text_start: int | None = None
        #: The given root is at depth 0.
        self._depth = self._outside = -1 if opening else 0

        self._expat = parser = expat.ParserCreate("utf-8")
        parser.UseForeignDTD(True)  # so that `&nbsp;` needs no declaration; no DTD is ever read
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        # With a default handler, Expat hands over a reference to an entity and does not expand it.
        parser.CharacterDataHandler = parser.DefaultHandler = self._text
        parser.CommentHandler = lambda _: self._end_text()
        parser.ProcessingInstructionHandler = lambda *_: self._end_text()
        parser.StartCdataSectionHandler = self._end_text
        parser.EndCdataSectionHandler = lambda: self._end_text(CDATA)
        parser.EntityDeclHandler = self._declare_entity

    def events(self) -> Iterator[Event]:
        for start in range(0, len(self._bytes), _BYTES_AT_ONCE):
            end = start + _BYTES_AT_ONCE
            try:
                self._expat.Parse(self._bytes[start:end], end >= len(self._bytes))
            except expat.ExpatError as error:
                place = f"line {error.lineno + self._lines_passed}: {expat.ErrorString(error.code)}"
                raise DocumentError(f"is not well-formed XML ({place}).") from None
            yield from self._events
            self._events.clear()

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        if self._text_start is not None:
            self._end_text()
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            raise DocumentError(f"is nested deeper than the limit of {DEEPEST_NESTING:,} elements.")
        if self._is_wanted(name) and self._depth:
            self._events.append((OPEN, name, attributes))

    def _close(self, name: str) -> None:
        if self._text_start is not None:
            self._end_text()
        if self._is_wanted(name) and self._depth:
            self._events.append((CLOSE, name, None))
        self._depth -= 1

    def _text(self, text: str) -> None:
        if self._text_start is None and self._depth > self._outside:
            self._text_start = self._position()

    def _end_text(self, kind: str = TEXT) -> None:
        if self._text_start is not None:
            self._events.append((kind, self._text_start, self._position()))
            self._text_start = None

    def _position(self) -> int:
        byte = self._expat.CurrentByteIndex
        self._offset += len(self._bytes[self._byte : byte].decode())
        self._byte = byte
        return self._offset

    def _declare_entity(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        # Expat does expand entities in attributes, where a few nested ones can stand for gigabytes.
        if value and not is_parameter and _NESTED_ENTITY.search(value):
            raise DocumentError(f"builds the entity {name} out of other entities, which is not allowed.")
