"""JSON and JSON Lines: the string values that are prose. Keys, ids, paths and addresses stay as they are.

Python's parser checks the syntax. It reports no offsets, so the strings of what it has passed are then found by
a scan.
"""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from diacritizer.documents.escapes import unescaped
from diacritizer.documents.reader import DocumentError, ReadOptions, whole_lines, whole_text
from diacritizer.documents.stretch import Stretch, StretchBuilder
from diacritizer.documents.values import Holds, add_value, held_under, is_prose, listed, with_wraps_joined
from diacritizer.files import LINE_END, split_lines

#: The most arrays and objects that may be open at once.
DEEPEST = 200
#: A large document is handed on in stretches of about this many characters.
_STRETCH_LENGTH = 500_000

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_TOKEN = re.compile(rf"(?P<string>{_STRING})(?P<key>\s*:)?|(?P<open>[\[{{])|(?P<close>[\]}}])")
# A string or a comment that never ends takes the rest, which keeps the search linear.
_COMMENT = re.compile(rf"({_STRING}?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_STRING}?)|,(?=\s*[\]}}])", re.DOTALL)
_SPACE = re.compile("[ \t\r\n\ufeff\x1e]*")
_ESCAPE = r"\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|.)"
_HEX_LETTER = re.compile(r"\\u\d{0,3}([a-fA-F])")
_DECODER = json.JSONDecoder(strict=False, parse_int=len, object_pairs_hook=len)  # the values are not needed


class _Value(NamedTuple):
    start: int
    end: int
    has_capital_hex: bool


def read(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    """One document, or several in a row. It may have comments and last commas, as settings files do."""
    source, finder = whole_text(chunks), _ValueFinder(options.fields)
    text = source
    if _syntax_error(text):
        for pattern in (_COMMENT, _LAST_COMMA):
            text = pattern.sub(lambda match: match[1] or " " * len(match[0]), text)
        if error := _syntax_error(text):
            raise _not_json(error, len(LINE_END.findall(source, 0, error.pos)) + 1)
    values = finder.find(text, 0, len(text))
    finder.check_fields()
    yield from _stretches(source, values, options)


def read_lines(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    finder, number = _ValueFinder(options.fields), 0
    for block in whole_lines(chunks):
        values, start = [], 0
        for line in split_lines(block, keep_ends=True):
            number += 1
            if error := _syntax_error(line):
                raise _not_json(error, number, " If its records take several lines each, give --format json.")
            values += finder.find(block, start, start + len(line))
            start += len(line)
        yield from _stretches(block, values, options)
    finder.check_fields()


def _syntax_error(text: str) -> json.JSONDecodeError | None:
    end = 0
    try:
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            _, end = _DECODER.raw_decode(text, space.end())
    except json.JSONDecodeError as error:
        return error
    except RecursionError:
        raise _too_deep() from None
    return None


def _not_json(error: json.JSONDecodeError, line: int, advice: str = "") -> DocumentError:
    problem = re.sub(r"(?: starting)? at$", "", error.msg[0].lower() + error.msg[1:])
    return DocumentError(f"is not JSON: {problem} on line {line:,}. Mend it there.{advice}")


def _too_deep() -> DocumentError:
    return DocumentError(f"is nested deeper than the limit of {DEEPEST} levels. Flatten it.")


def _decode(string: str) -> str:
    """A string's text, from its source with the quotes."""
    return _DECODER.raw_decode(string)[0] if "\\" in string else string[1:-1]


class _ValueFinder:
    """Finds the prose of one document after another, and remembers which of the user's fields it has met."""

    def __init__(self, fields: tuple[str, ...]) -> None:
        self._fields, self._unmet = fields, dict.fromkeys(fields)
        self._first_keys: dict[str, None] = {}
        self._has_capital_hex: bool | None = None

    def find(self, text: str, start: int, end: int) -> list[_Value]:
        """The prose in `text[start:end]`, which must be valid JSON."""
        if self._has_capital_hex is None:
            self._note_hex_case(text, start, end)
        # The keys that lead to the present value, as ".lesson.title.", and what that value holds.
        place = (".", Holds.NO_PROSE if self._fields else Holds.ANYTHING)
        containers: list[tuple[str, Holds]] = []
        values = []
        for token in _TOKEN.finditer(text, start, end):
            kind = token.lastgroup
            if kind == "key":
                place = self._place_of(_decode(token["string"]), containers[-1][0])
            elif kind == "string":
                if is_prose(_decode(token[0]), place[1]):
                    self._note_hex_case(text, *token.span())
                    values.append(_Value(token.start() + 1, token.end() - 1, bool(self._has_capital_hex)))
            elif kind == "open":
                containers.append(place)
                if len(containers) > DEEPEST:
                    raise _too_deep()
            else:
                place = containers.pop()
        return values

    def check_fields(self) -> None:
        if self._unmet:
            keys = f"Its keys are {listed(self._first_keys)}." if self._first_keys else "It has no keys."
            raise DocumentError(f"has no field {listed(self._unmet)}. {keys}")

    def _place_of(self, key: str, parents: str) -> tuple[str, Holds]:
        if not self._fields:
            return parents, held_under(key)
        path, holds = f"{parents}{key}.", Holds.NO_PROSE
        if len(self._first_keys) <= 20:
            self._first_keys[path[1:-1]] = None
        for field in self._fields:
            if path.startswith(f"{field}.") if field.startswith(".") else f".{field}." in path:
                self._unmet.pop(field, None)
                holds = Holds.PROSE
        return path, holds

    def _note_hex_case(self, text: str, start: int, end: int) -> None:
        if letter := _HEX_LETTER.search(text, start, end):
            self._has_capital_hex = letter[1].isupper()


def _as_escape(has_capital_hex: bool, character: str, spelling: str) -> str:
    return f"\\u{ord(character):04{'X' if has_capital_hex else 'x'}}"


def _stretches(source: str, values: list[_Value], options: ReadOptions) -> Iterator[Stretch]:
    start = 0
    groups = [list(group) for _, group in groupby(values, lambda v: (v.has_capital_hex, v.end // _STRETCH_LENGTH))]
    for group in groups:
        end = len(source) if group is groups[-1] else group[-1].end
        builder = StretchBuilder(source[start:end], partial(_as_escape, group[0].has_capital_hex))
        for value in group:
            add_value(builder, (value.start - start, value.end - start))
        stretch = unescaped(builder.build(), _ESCAPE, lambda escape: _decode(f'"{escape}"'))
        yield with_wraps_joined(stretch, options.wrapped)
        start = end
    if not groups:
        yield StretchBuilder(source).build()
