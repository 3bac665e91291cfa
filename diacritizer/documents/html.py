"""HTML and XHTML: the text that a page shows. Attributes, scripts, styles and code stay as they are."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

from diacritizer.documents.elements import BLOCK_ELEMENTS, CODE_ELEMENTS, STYLE_ELEMENTS, ElementProse, Role
from diacritizer.documents.reader import ReadOptions, whole_text
from diacritizer.documents.stretch import Stretch
from diacritizer.files import BYTE_ORDER_MARK
from diacritizer.text.alphabet import WORD

_ROLES = {
    **dict.fromkeys(BLOCK_ELEMENTS, Role.BLOCK),
    **dict.fromkeys(CODE_ELEMENTS, Role.CODE),
    **dict.fromkeys(["img", "input"], Role.GAP),
    **dict.fromkeys(["pre", "rp", "rt", "script", "style", "textarea", "xmp"], Role.HIDDEN),
}


def read(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    yield _Page(whole_text(chunks)).read()


class _Page(HTMLParser):
    """Like a browser it takes any text, so end tags may be missing or stray."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self._source, self._prose = source, ElementProse(source)
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", source))]
        self._text_start: int | None = None
        #: The open element whose text is not prose, once for each time that it is open.
        self._hiding: list[str] = []
        self._just_closed_item = self._in_superscript = False

    def read(self) -> Stretch:
        # `close` is not called: it takes quadratic time over tags that never end, in some versions of Python.
        self.feed(self._source)
        self._end_text()
        rest = self._position()
        if not self._source.startswith("<!--", rest):
            self._prose.text(rest, len(self._source))
        return self._prose.build()

    def handle_data(self, data: str) -> None:
        if self._text_start is None:
            self._text_start = self._position() or int(data.startswith(BYTE_ORDER_MARK))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._end_text()
        if self._hiding:
            self._hiding += [tag] * (tag == self._hiding[0])
            return
        # Links or custom elements with nothing between them are a menu's items, and not one word.
        if tag in BLOCK_ELEMENTS or (self._just_closed_item and tag not in STYLE_ELEMENTS and tag not in _ROLES):
            self._prose.end_passage()
        role = _ROLES.get(tag, Role.INLINE)
        self._prose.open(role)
        if role in (Role.HIDDEN, Role.CODE):
            self._hiding.append(tag)
        self._in_superscript |= tag == "sup"

    def handle_endtag(self, tag: str) -> None:
        self._end_text()
        if self._hiding:
            if tag != self._hiding[0] and not (tag == "ruby" and self._hiding[0] in ("rp", "rt")):
                return
            del self._hiding[0 if tag == "ruby" else -1 :]
            if not self._hiding:
                self._prose.close(Role.HIDDEN)
        if tag in BLOCK_ELEMENTS:
            self._prose.end_passage()
        self._just_closed_item |= tag == "a" or "-" in tag
        self._in_superscript &= tag != "sup" and tag not in BLOCK_ELEMENTS

    def handle_comment(self, data: str) -> None:
        self._end_text()

    def handle_decl(self, decl: str) -> None:
        self._end_text()

    handle_pi = unknown_decl = handle_comment

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """Older versions of Python raise an error at a `<![` that they do not know."""
        if self.rawdata.startswith("<![CDATA[", i):
            return super().parse_marked_section(i)
        return self.parse_bogus_comment(i)

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _end_text(self) -> None:
        if self._text_start is not None:
            start, end = self._text_start, self._position()
            # A footnote's number would pass for a number in the sentence.
            if not self._in_superscript or WORD.search(self._source, start, end) or "&" in self._source[start:end]:
                self._prose.text(start, end)
                self._just_closed_item = False
            self._text_start = None
