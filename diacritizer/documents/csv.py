"""CSV and TSV: the cells that are prose. Headers, ids, paths and addresses stay as they are.

Python's `csv` reports no offsets, and lets a lone quotation mark in a speech manifest swallow the rows after it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from diacritizer.documents import table_layout
from diacritizer.documents.escapes import unescaped
from diacritizer.documents.reader import DocumentError, ReadOptions, whole_lines
from diacritizer.documents.stretch import Stretch, StretchBuilder
from diacritizer.documents.values import (
    Holds,
    add_value,
    held_under,
    is_prose,
    listed,
    undiacritized,
    with_wraps_joined,
)
from diacritizer.files import LINE_END, split_lines

#: The separator and the header are worked out from so many lines.
SAMPLE_LINES = 50
#: The most characters in a cell that takes several lines.
LONGEST_CELL = 5_000_000

#: Excel's first line, or Anki's.
_DECLARATION = re.compile(r'\ufeff?(?:"?sep=([^\r\n])"?|#separator:(tab|pipe|semicolon|comma))[,;\t]*[\r\n]', re.I)
_NAMED_SEPARATORS = {"tab": "\t", "pipe": "|", "semicolon": ";", "comma": ","}
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n)?")
_INSIDE_QUOTES = r'[^"]*(?:""[^"]*)*'
_OPEN_CELL = re.compile(rf'\ufeff? *"{_INSIDE_QUOTES}\Z')


@dataclass(slots=True)
class _Row:
    #: Where each cell's text starts, inside any quotes.
    starts: list[int]
    cells: list[str]
    end: int


def read(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    return _read(chunks, options, ",")


def read_tabs(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    return _read(chunks, options, "\t")


def _read(chunks: Iterable[str], options: ReadOptions, usual_separator: str) -> Iterator[Stretch]:
    blocks = whole_lines(chunks)
    head, sample, separator = _read_head(blocks, usual_separator)
    splitter = _Splitter(separator, table_layout.usual_width(sample, separator))
    declarations = int(bool(_DECLARATION.match(sample)))
    # The last quotation mark closes a cell that the sample cuts short. Otherwise it opens a row that is left out.
    first_rows = [row.cells for row in splitter.rows(sample.rstrip("\r\n") + '\n"', is_last=False)][declarations:]
    header = table_layout.find_header(first_rows, options.fields)
    columns = _columns(first_rows, header, options.fields)
    # The rows above the data are titles, comments and the header.
    first_data = header + 1 if header is not None else _count_comments(first_rows)

    waiting, number, lines_read = "", -declarations, 0
    for block in chain([head], blocks, [""]):
        builder, end = StretchBuilder(waiting + block), 0
        for row in splitter.rows(builder.source, is_last=not block):
            if number >= first_data:
                _add_row(builder, row, columns)
            elif number >= 0 and number != header and not options.fields and not table_layout.is_comment(row.cells):
                _add_row(builder, row, [Holds.ANYTHING])
            number, end = number + 1, row.end
        waiting = builder.source[end:]
        lines_read += len(LINE_END.findall(builder.source, 0, end))
        if len(waiting) > LONGEST_CELL:
            raise DocumentError(
                f"has a quoted cell from line {lines_read + 1:,} that is longer than the limit of {LONGEST_CELL:,} "
                "characters. Close its quotation mark, or split it."
            )
        if end:
            yield with_wraps_joined(unescaped(builder.build(end), '""', lambda _: '"'), options.wrapped)
    if waiting:
        raise DocumentError(f"has a quotation mark on line {lines_read + 1:,} that is never closed. Mend it there.")


def _read_head(blocks: Iterator[str], usual_separator: str) -> tuple[str, str, str]:
    """All that was read, the lines of it that the layout is worked out from, and the separator."""
    head = next(blocks, "")
    first_line = "".join(split_lines(head, keep_ends=True)[:1])
    # A pipe is answered at once if its first line leaves no doubt.
    if len(separators := table_layout.separators_in(first_line)) == 1 and not _DECLARATION.match(head):
        first_row = next(_Splitter(separators[0], 1).rows(first_line, is_last=False), None)
        if first_row and table_layout.is_plain_first_row(first_row.cells):
            return head, first_line, separators[0]
    while len(lines := split_lines(head, keep_ends=True)) < SAMPLE_LINES and (block := next(blocks, "")):
        head += block
    sample = "".join(lines[:SAMPLE_LINES])
    if declared := _DECLARATION.match(sample):
        return head, sample, declared[1] or _NAMED_SEPARATORS[declared[2].lower()]
    return head, sample, table_layout.choose_separator(sample, usual_separator)


def _count_comments(rows: list[list[str]]) -> int:
    return next((number for number, row in enumerate(rows) if not table_layout.is_comment(row)), len(rows))


def _columns(rows: list[list[str]], header: int | None, fields: tuple[str, ...]) -> list[Holds]:
    """What each column holds. The last entry is for any further cells."""
    names = [] if header is None else [undiacritized(name) for name in rows[header]]
    if not fields:
        return [*map(held_under, names), Holds.ANYTHING]
    width, folded = max(map(len, rows), default=0), [name.casefold() for name in names]
    columns = [Holds.NO_PROSE] * width
    for field in fields:
        name = undiacritized(field)
        places = [place for place, other in enumerate(names) if other == name]
        places = places or [place for place, other in enumerate(folded) if other == name.casefold()]
        if not places and name in map(str, range(1, width + 1)):
            places = [int(name) - 1]
        if not places:
            known = f"Its columns are {listed(names)}" if names else "It has no header"
            raise DocumentError(f"has no field {field!r}. {known}; --field also takes a number from 1 to {width}.")
        for place in places:
            columns[place] = Holds.PROSE
    # Cells beyond a header's are the rest of a last cell whose separators were not quoted.
    return columns if names else [*columns, Holds.NO_PROSE]


def _add_row(builder: StretchBuilder, row: _Row, columns: list[Holds]) -> None:
    last = len(columns) - 1
    for place, cell in enumerate(row.cells):
        if not cell.isascii() and is_prose(cell, columns[min(place, last)]):
            add_value(builder, (row.starts[place], row.starts[place] + len(cell)))


class _Splitter:
    """Parts rows into cells. A quotation mark that does not enclose a whole cell is text."""

    def __init__(self, separator: str, width: int) -> None:
        self._separator, self._width, escaped = separator, width, re.escape(separator)
        #: Files with these separators often quote nothing.
        self._may_be_unquoted = separator in "\t|"
        # Some databases write a quotation mark inside a cell with a backslash.
        quoted = rf'\ufeff? *"({_INSIDE_QUOTES}|(?:[^"\\\r\n]|\\.)*)" *(?=[{escaped}\r\n]|\Z)'
        self._cell = re.compile(rf"(?:{quoted}|([^{escaped}\r\n]*))({escaped}|\r\n?|\n|\Z)")
        self._bare_cell = re.compile(rf"()??([^{escaped}\r\n]*)({escaped}|\r\n?|\n|\Z)")

    def rows(self, text: str, is_last: bool) -> Iterator[_Row]:
        """The rows, up to one whose quoted cell goes on beyond the text."""
        start = 0
        while start < len(text) and (row := self._row(text, start, is_last)):
            yield row
            start = row.end

    def _row(self, text: str, start: int, is_last: bool) -> _Row | None:
        row = _Row([], [], start)
        while cell := self._cell.match(text, row.end):
            is_quoted = cell[1] is not None
            if '"' in cell[0]:
                is_open = bool(_OPEN_CELL.match(text, row.end))
                if self._may_be_unquoted and (is_open or (is_quoted and LINE_END.search(cell[1]))):
                    is_text = self._are_two_rows(text, start)
                    if is_text or (is_open and is_last):
                        cell, is_quoted, is_open = self._bare_cell.match(text, row.end) or cell, False, False
                if is_open:
                    return None
            row.starts.append(cell.start(1 if is_quoted else 2))
            row.cells.append(cell[1 if is_quoted else 2])
            row.end = cell.end()
            if cell[3] != self._separator:
                break
        return row

    def _are_two_rows(self, text: str, start: int) -> bool:
        """Whether this line and the next are each a full row, which the lines of one quoted cell would not."""
        lines = _LINE.finditer(text, start)
        return all(next(lines)[1].count(self._separator) + 1 >= self._width > 1 for _ in range(2))
