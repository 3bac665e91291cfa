"""What HTML, XML and Word have in common: elements that join, part or hide the text in them, and entities."""

import html
import re
from enum import Enum, auto

from diacritizer.documents.stretch import Stretch, StretchBuilder
from diacritizer.text.forms import FOREIGN

#: HTML's elements that a sentence does not run across.
BLOCK_ELEMENTS = frozenset(
    re.findall(
        r"\w+",
        """address article aside blockquote body br button caption center dd desc details dialog div dl dt fieldset
        figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html iframe label legend li main menu
        nav noscript ol optgroup option p pre section select summary svg table tbody td template text textarea tfoot
        th thead title tr ul""",
    )
)
#: Elements that may style part of a word: HTML's, and those of games, subtitles and publishers' XML.
STYLE_ELEMENTS = frozenset(
    re.findall(
        r"\w+",
        """abbr b bdi bdo big bold c cite color del em emph emphasis font g hi i ins italic mark q s size small
        span strike strong sub sup tspan u wbr""",
    )
)
CODE_ELEMENTS = frozenset(["code", "kbd", "math", "samp", "tt", "var"])

# Letters that are all written as numbers have one width, so a whole word of them is one match.
_ENTITIES = re.compile(
    r"(?P<decimal>(?:&#1[5-7]\d\d;)+)|(?P<hex>(?:&#[xX]6[\da-fA-F]{2};)+)|&(?:#[xX]?[\da-fA-F]{1,8}|[\w.-]{1,40});"
)


class Role(Enum):
    #: The sentence goes on through it.
    INLINE = auto()
    #: A passage ends where it opens and where it closes.
    BLOCK = auto()
    #: It parts two words, as a picture does.
    GAP = auto()
    #: A note or a text box: the sentence goes on around it, and its own text is read apart.
    ASIDE = auto()
    #: Its text stays as it is, and is no part of the sentence.
    HIDDEN = auto()
    #: Its text stays as it is, and is read as one foreign word.
    CODE = auto()


def as_entity(character: str, spelling: str) -> str:
    """The character as a number in the base of `spelling`.

    >>> as_entity("َ", "&#x630;"), as_entity("َ", "&#1584;")
    ('&#x64e;', '&#1614;')
    """
    return f"&#x{ord(character):x};" if spelling[2:3] in ("x", "X") else f"&#{ord(character)};"


class ElementProse:
    """Collects a document's prose from a parser's events. Every `open` needs its `close`, unless it is a block's."""

    def __init__(self, source: str) -> None:
        self._source = source
        #: For the main text and each open aside: its builder, and the asides that wait for its passage to end.
        self._levels = [self._new_level()]
        self._hidden_depth = 0

    def open(self, role: Role) -> None:
        if role is Role.CODE:
            self.read_as(FOREIGN)
        if role is Role.HIDDEN or role is Role.CODE:
            self._hidden_depth += 1
        elif role is Role.BLOCK:
            self.end_passage()
        elif role is Role.GAP:
            self.read_as(" ")
        elif role is Role.ASIDE:
            self._levels.append(self._new_level())

    def close(self, role: Role) -> None:
        if role is Role.HIDDEN or role is Role.CODE:
            self._hidden_depth -= 1
        elif role is Role.BLOCK:
            self.end_passage()
        elif role is Role.ASIDE:
            self.end_passage()
            aside, _ = self._levels.pop()
            self._levels[-1][1].append(aside)

    def text(self, start: int, end: int, has_entities: bool = True) -> None:
        """Character data, in which line ends are spaces."""
        if self._hidden_depth:
            return
        builder = self._levels[-1][0]
        if has_entities and self._source.find("&", start, end) >= 0:
            for match in _ENTITIES.finditer(self._source, start, end):
                builder.add_wrapped(start, match.start())
                if match["decimal"]:
                    builder.add_escapes(match.start(), "".join(map(chr, map(int, match[0][2:-1].split(";&#")))), 7)
                elif match["hex"]:
                    builder.add_escapes(match.start(), html.unescape(match[0]), 7)
                else:
                    read = html.unescape(match[0])
                    builder.add_as(*match.span(), FOREIGN if len(read) > 2 else " " if read.isspace() else read)
                start = match.end()
        builder.add_wrapped(start, end)

    def read_as(self, text: str) -> None:
        """Put something in the sentence that takes no diacritic, and so needs no place in the source."""
        if not self._hidden_depth:
            self._levels[-1][0].add_context(text)

    def end_passage(self) -> None:
        if self._hidden_depth:
            return
        builder, asides = self._levels[-1]
        builder.end_passage()
        for aside in asides:
            builder.add_passages(aside)
        asides.clear()

    def build(self) -> Stretch:
        self._hidden_depth = 0
        self.end_passage()
        return self._levels[0][0].build()

    def _new_level(self) -> tuple[StretchBuilder, list[StretchBuilder]]:
        return StretchBuilder(self._source, as_entity), []
