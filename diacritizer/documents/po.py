"""gettext's .po files: the translations. Ids, contexts, comments, obsolete entries and the header stay as they are."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from diacritizer.documents.escapes import unescaped
from diacritizer.documents.reader import LONGEST_SOURCE, DocumentError, ReadOptions, whole_lines
from diacritizer.documents.stretch import Stretch, StretchBuilder
from diacritizer.documents.values import add_value, with_wraps_joined
from diacritizer.files import LINE_END

_TOKEN = re.compile(
    r"""[ \t\ufeff]*(?:
          "(?P<string>[^"\\\r\n]*(?:\\[^\r\n][^"\\\r\n]*)*)"[ \t]*(?:\r\n?|\n)?
        | (?P<keyword>msgctxt|msgid_plural|msgid|msgstr|domain)(?:[ ]*\[[ ]*\d+[ ]*\])?
        | (?P<gap>\#[^\r\n]*|\s|\Z)
        | (?P<other>.)
    )""",
    re.VERBOSE,
)
# The first alternative is an Arabic character's two bytes in UTF-8.
_ESCAPE = r"\\33[0-3]\\2[0-7]{2}|\\(?:[0-7]{1,3}|x[\da-fA-F]+|.)"
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}


def read(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    catalogue = _Catalogue()
    for block in chain(whole_lines(chunks), [""]):
        stretch = catalogue.read(block)
        if stretch.source:
            yield with_wraps_joined(unescaped(stretch, _ESCAPE, _decode), options.wrapped)


class _Catalogue:
    """Takes whole lines. A translation that may go on in the next line is held back, so that it is read whole."""

    def __init__(self) -> None:
        self._lines_read = 0
        self._keyword = ""
        #: The header is the one entry whose id is empty and which has no context.
        self._is_header = True
        #: The source that is held back, its length, and the strings in it of the open translation.
        self._waiting: list[str] = []
        self._length = 0
        self._strings: list[tuple[int, int]] = []

    def read(self, block: str) -> Stretch:
        """All that is settled after this block. An empty block is the end of the file."""
        translations, offset = [], self._length
        for token in _TOKEN.finditer(block):
            kind = token.lastgroup
            if kind == "other" or (kind == "string" and not self._keyword):
                line = self._lines_read + len(LINE_END.findall(block, 0, token.start())) + 1
                raise DocumentError(f"is not a gettext file: line {line:,} is no keyword, string or comment. Mend it.")
            if kind == "string":
                if self._keyword != "msgstr":
                    self._is_header &= not token["string"]
                elif not self._is_header:
                    self._strings.append((offset + token.start("string"), offset + token.end("string")))
                continue
            if self._strings and (token[0].strip(" \t") or not block):
                translations.append(self._strings)
                self._strings = []
            if kind == "keyword":
                if token["keyword"] != "msgstr" and self._keyword in ("msgstr", "domain"):
                    self._is_header = True
                self._keyword = token["keyword"]
        self._lines_read += len(LINE_END.findall(block))
        self._waiting.append(block)
        self._length += len(block)
        return self._settle(translations)

    def _settle(self, translations: list[list[tuple[int, int]]]) -> Stretch:
        end = self._strings[0][0] if self._strings else self._length
        if self._length - end > LONGEST_SOURCE:
            raise DocumentError(f"has a translation longer than the limit of {LONGEST_SOURCE:,} characters. Split it.")
        if not end:
            return StretchBuilder("").build()
        builder = StretchBuilder("".join(self._waiting), _as_octal)
        for strings in translations:
            add_value(builder, *strings)
        self._waiting, self._length = [builder.source[end:]], self._length - end
        self._strings = [(start - end, stop - end) for start, stop in self._strings]
        return builder.build(end)


def _decode(escape: str) -> str:
    if escape.startswith("\\33") and len(escape) == 8:
        return bytes([int(escape[1:4], 8), int(escape[5:], 8)]).decode()
    return _ESCAPED.get(escape[1:], " ")


def _as_octal(character: str, spelling: str) -> str:
    return "".join(f"\\{byte:o}" for byte in character.encode())
