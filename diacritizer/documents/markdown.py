"""Markdown: the text that is shown. Code, maths, front matter, link targets and labels stay as they are.

pulldown-cmark parses CommonMark with GitHub's extensions. Its text and any raw HTML are then read as one web page,
so that a tag means what it would in HTML.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyromark
from pyromark import Options

from diacritizer.documents import html
from diacritizer.documents.reader import ReadOptions, whole_text
from diacritizer.documents.stretch import Stretch, StretchBuilder
from diacritizer.text.alphabet import Flags, to_codes
from diacritizer.text.edits import Edits
from diacritizer.text.forms import FOREIGN

#: An event's kind, its details, and the characters of the source that it covers.
Event = tuple[str, Any, int, int]

_EXTENSIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
)
# The parser's own option would also take the text between two rules, anywhere, for front matter.
_FRONT_MATTER = re.compile(
    r"\ufeff?(?:(---|\+\+\+)[ \t]*\r?\n(?=\S|\s*[\w-]+ ?[:=])(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\r?\n|\Z))?"
)
#: Names that the parser takes for text, and that other tools resolve.
_NAMES = re.compile(
    r"""  \[\[[^\[\]|\n]{1,255}(?=\||\]\](?!\())                 # a wiki's page
        | \[[\^!@][^\[\]\n]{1,100}\](?!\()                       # a footnote from another file, a callout, a citation
        | \]\([^()\n]{1,255}\.\w{1,5}\)                          # a target with spaces
        | ^[ ]{0,3}\[(?!\^)[^\[\]\n]{1,255}\]:[ ]*(?:\S+|[^\n]{1,255}\.[a-zA-Z]\w{1,4})[ \r]*$  # a misplaced definition
        | \{[\#.:][^{}\n]{1,255}\} | \{\{[<%][^{}\n]{1,500}\}\}  # attributes, and Hugo's shortcodes
        | ^:::+[ ]*[^\s\[]+                                      # a container's class
    """,
    re.VERBOSE | re.MULTILINE,
)
_PAGE_LINK = re.compile(r"""href\s*=\s*["']?[^\s"'<>#]{0,500}#[^"'<>]{1,500}|\[\[[^\[\]\n]{1,500}\]\]""")
_INLINE = frozenset(["Emphasis", "Strong", "Strikethrough"])
_OPAQUE = frozenset(["Code", "InlineMath", "DisplayMath"])
#: Ends a passage, where HTML would read a line feed as a space.
_BREAK = "\u2029"
_HTML_SIGNS = re.compile("[<&]")


@dataclass(frozen=True)
class _GuardedStretch(Stretch):
    """Prose of which some is only context: it is read with its sentence, and never changed."""

    is_fixed: Flags = field(kw_only=True)

    def to_source(self, edits: Edits) -> Edits:
        carried = super().to_source(edits)
        # A diacritic follows its letter. A letter that replaces another stands before the place of that one.
        free = ~self.is_fixed[np.where(np.isin(carried.offsets, carried.removed), carried.offsets, carried.offsets - 1)]
        return Edits(carried.offsets[free], carried.inserted[free], carried.removed[~self.is_fixed[carried.removed]])


def read(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    source = whole_text(chunks)
    text = re.sub("[\ud800-\udfff]", "\ufffd", re.sub("\r(?!\n)", "\n", source))
    page = _Page(source)
    for event in _events(text):
        page.add(*event)
    markup = page.finish()
    (shown,) = html.read([markup.prose], ReadOptions())
    starts = markup.starts[shown.starts]
    ends = np.where(shown.ends > shown.starts, markup.ends[shown.ends - 1], starts)
    is_fixed = np.zeros(len(source), bool)
    for start, end in [*page.fixed_spans(), *(name.span() for name in _NAMES.finditer(text))]:
        is_fixed[start:end] = True
    yield _GuardedStretch(source, shown.prose.replace(_BREAK, "\n"), starts, ends, shown.escape, is_fixed=is_fixed)


def _events(text: str) -> list[Event]:
    events = _parse(text)
    # Two prices, as in "5$, or 10$", are not the ends of a formula.
    prices = [
        place
        for kind, _, start, end in events
        if kind == "InlineMath" and (text[start - 1 : start].isdigit() or text[end : end + 1].isdigit())
        for place in (start, end - 1)
    ]
    return (
        _parse(Edits(np.array(prices), to_codes("%" * len(prices)), np.array(prices)).apply(text)) if prices else events
    )


def _parse(text: str) -> list[Event]:
    front_matter = _FRONT_MATTER.match(text)
    start = front_matter.end() if front_matter else 0
    body = text[start:]
    # The parser counts bytes of UTF-8.
    is_first_byte = np.frombuffer(body.encode() + b" ", np.uint8) & 0xC0 != 0x80
    place = (np.cumsum(is_first_byte) + (start - 1)).item
    events = []
    for event, span in pyromark.events_with_range(body, options=_EXTENSIONS):
        kind, details = _kind_and_details(event)
        events.append((kind, details, place(span["start"]), place(span["end"])))
    return events


def _kind_and_details(item: Any) -> tuple[str, Any]:
    return (item, None) if isinstance(item, str) else next(iter(item.items()))


def _anchor(text: str) -> str:
    """What a heading and a link to it have in common, whichever tool makes the link: their letters and digits."""
    return "".join(filter(str.isalnum, text)).lower().lstrip("0123456789")  # Pandoc drops a heading's number


class _Page:
    """Turns the parser's events into HTML whose every character has its place in the source."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._main = self._builder = StretchBuilder(source)
        #: The descriptions of pictures are no part of the sentences around them, so they are read at the end.
        self._descriptions = StretchBuilder(source)
        self._picture_depth = 0
        #: Text before this place is code or an address.
        self._hidden_until = 0
        self._fixed: list[tuple[int, int]] = []
        self._headings: list[tuple[str, int, int]] = []
        self._heading_text: list[str] = []
        self._has_own_id = False
        self._targets: list[str] = _PAGE_LINK.findall(source)

    def add(self, kind: str, details: Any, start: int, end: int) -> None:
        if kind == "Text":
            if start >= self._hidden_until:
                self._add_text(details, start, end)
        elif kind == "SoftBreak":
            self._builder.add_context(" ")
        elif kind == "Start":
            self._open(*_kind_and_details(details), start, end)
        elif kind == "End":
            self._close(_kind_and_details(details)[0], start, end)
        elif kind in _OPAQUE:
            self._builder.add_context(FOREIGN)
            self._heading_text.append(details)
        elif kind == "Html":
            self._builder.add(start, end)
        elif kind == "InlineHtml":
            # As the parser gives it, without the quote's signs that a tag over two lines has in the source.
            self._builder.add_as(start, start, details)
        elif kind == "HardBreak":
            self._builder.add_context(_BREAK)

    def finish(self) -> Stretch:
        self._main.add_passages(self._descriptions)
        return self._main.build()

    def fixed_spans(self) -> list[tuple[int, int]]:
        """The text by which a link finds its target: labels that are also shown, and headings that are linked to."""
        fragments = [unquote(fragment) for target in self._targets for fragment in target.split("#")[1:]]
        # A wiki's link may go on with its text, and a repeated heading's has a number at its end.
        linked = {_anchor(form) for one in fragments for form in (one, re.sub(r"\|.*|[-_]\d+$", "", one))}
        return self._fixed + [(start, end) for anchor, start, end in self._headings if anchor in linked]

    def _add_text(self, text: str, start: int, end: int) -> None:
        self._heading_text.append(text)
        is_entity = len(text) != end - start
        for sign in () if is_entity else _HTML_SIGNS.finditer(self._source, start, end):
            self._builder.add(start, sign.start())
            self._builder.add_as(*sign.span(), "&lt;" if sign[0] == "<" else "&amp;")
            start = sign.end()
        self._builder.add(start, end)

    def _open(self, tag: str, details: Any, start: int, end: int) -> None:
        if tag in ("Link", "Image"):
            self._targets.append(details["dest_url"])
            if details["link_type"] in ("Shortcut", "Collapsed"):
                self._fixed.append((start, end))
            elif details["link_type"] in ("Autolink", "Email"):
                self._builder.add_context(FOREIGN)
                self._hidden_until = end
            if tag == "Image":
                self._builder.add_context(" ")
                self._builder, self._picture_depth = self._descriptions, self._picture_depth + 1
        elif tag not in _INLINE:
            self._builder.add_context(_BREAK)
            self._heading_text.clear()
            if tag == "CodeBlock":
                self._hidden_until = end
            self._has_own_id = tag == "Heading" and bool(details["id"])

    def _close(self, tag: str, start: int, end: int) -> None:
        if tag == "Image":
            self._builder.add_context(_BREAK)
            self._picture_depth -= 1
            self._builder = self._descriptions if self._picture_depth else self._main
        elif tag != "Link" and tag not in _INLINE:
            self._builder.add_context(_BREAK)
            if tag == "Heading" and not self._has_own_id:
                self._headings.append((_anchor("".join(self._heading_text)), start, end))
