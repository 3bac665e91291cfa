"""Work out a table's separator and header from its first rows."""

import re
from collections import Counter
from itertools import zip_longest

from diacritizer.documents.values import ARABIC, is_identifier, undiacritized
from diacritizer.files import split_lines

#: Of two separators that fit equally well, the one that prose is less likely to hold comes first.
SEPARATORS = "\t|;,"
#: So many rows may stand above the header, as a title does.
MOST_TITLES = 8

_QUOTED = re.compile(rf'(?<![^{SEPARATORS}\r\n\ufeff]) *"[^"]*(?:""[^"]*)*(?:" *(?![^{SEPARATORS}\r\n])|\Z)')
_NOT_A_SEPARATOR = re.compile(r"&#?\w{1,8};|^\ufeff?#(?:[a-z ]+:| )[^\r\n]*", re.MULTILINE)
_LATIN_NAME = re.compile(r"[a-zA-Z_][a-zA-Z_ ]*\d?", re.ASCII)
_NUMBERED_NAME = re.compile(r"[^\W\d]+ ?\d")
_YEAR = re.compile(r"(?:19|20)\d\d")
_USUAL_NAMES = frozenset(
    re.findall(
        r"\w+",
        """id text sentence path file filename audio transcript transcription name title label word question answer
        arabic english source target translation front back
        م نص جملة جمل عبارة كلمة كلمات معنى ترجمة سؤال جواب إجابة عنوان وصف اسم رقم معرف ملف مسار رابط تاريخ مثال
        محتوى تعليق ملاحظات تصنيف فئة نوع مصدر مصطلح تعريف عمود مفرد جمع جذر""",
    )
)


def separators_in(line: str) -> list[str]:
    unquoted = "".join(_unquoted_rows(line))
    return [separator for separator in SEPARATORS if separator in unquoted]


def usual_width(sample: str, separator: str) -> int:
    """The number of cells that most rows have."""
    widths = Counter(row.count(separator) + 1 for row in _unquoted_rows(sample))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def choose_separator(sample: str, usual: str) -> str:
    """The separator that parts the most rows alike, or `usual` if none parts half of them."""
    lines = _unquoted_rows(sample)

    def fit(separator: str) -> float:
        counts = [line.count(separator) for line in lines if separator in line]
        if not counts or 2 * len(counts) < len(lines):
            return 0
        is_even = Counter(counts).most_common(1)[0][1] > len(counts) / 2
        is_punctuation = separator in ",;" and sum(line.count(separator + " ") for line in lines) == sum(counts)
        return len(counts) * (0.8 if is_punctuation else 1) + is_even / 2

    best = max(SEPARATORS, key=fit)
    return best if fit(best) else usual


def is_plain_first_row(cells: list[str]) -> bool:
    """Whether this row alone shows that it is a header, or that it is data."""
    cells = [undiacritized(cell) for cell in cells]
    if all(_LATIN_NAME.fullmatch(cell) for cell in cells):
        return any(map(_is_usual_name, cells))
    return is_identifier(cells[0]) and _is_data(cells) and any(map(ARABIC.search, cells[1:]))


def find_header(rows: list[list[str]], fields: tuple[str, ...]) -> int | None:
    """The number of the header among a table's first rows, or None if it has none."""
    rows = [[undiacritized(cell) for cell in row] for row in rows]
    filled = [number for number, row in enumerate(rows) if any(row) and not is_comment(row)]
    if not filled:
        return None
    # Rows with one cell may be titles, if a wider row follows.
    wide = [number for number in filled[:MOST_TITLES] if sum(map(bool, rows[number])) > 1][:1]
    names = {undiacritized(field).casefold() for field in fields if not field.isdecimal()}
    for number in filled[:MOST_TITLES]:
        if names & {cell.casefold() for cell in rows[number]}:
            return number
    for number in dict.fromkeys([*wide, filled[0]]):
        if _is_header(rows[number], [rows[other] for other in filled if other > number], number == filled[0]):
            return number
    return None


def is_comment(row: list[str]) -> bool:
    """Whether this row, if it stands above the data, is a setting such as Anki's `#deck:`, or a comment."""
    return bool(re.match(r"\ufeff?#(?:[a-z ]+:| )", row[0]))


def _unquoted_rows(sample: str) -> list[str]:
    return [row for row in split_lines(_NOT_A_SEPARATOR.sub("", _QUOTED.sub("x", sample))) if row.strip(" ")]


def _is_usual_name(cell: str) -> bool:
    words = cell.lower().replace("_", " ").split()
    return 0 < len(words) <= 3 and words[0].removeprefix("ال") in _USUAL_NAMES and not _is_value(cell)


def _is_value(cell: str) -> bool:
    """Whether a cell is a number, a path or an id with a digit. A name may have an underscore or a dash."""
    return is_identifier(cell) and bool(re.search(r"[\d/\\@]|\.[a-zA-Z]", cell))


def _is_data(row: list[str]) -> bool:
    return any(map(_is_value, row))


def _has_path(row: list[str]) -> bool:
    return any(_is_value(cell) and re.search(r"[/\\].*\.[a-zA-Z]", cell) for cell in row)


def _is_unlike(cell: str, column: list[str]) -> bool:
    """Whether a cell is a Latin name above Arabic, or an Arabic name above numbers, paths or another script."""
    if _LATIN_NAME.fullmatch(cell):
        return all(map(ARABIC.search, column))
    if _is_value(cell) or not ARABIC.search(cell):
        return False
    is_short = len(cell.split()) <= 2
    return all(_is_value(value) or (is_short and not ARABIC.search(value)) for value in column)


def _is_header(row: list[str], below: list[list[str]], is_first: bool) -> bool:
    if _is_value(row[0]):
        return len(row) > 1 and all(map(_NUMBERED_NAME.fullmatch, row))
    columns = [[cell for cell in column[1:] if cell] for column in zip_longest(row, *below)]
    pairs = [(cell, column) for cell, column in zip(row, columns, strict=False) if cell and column]
    # A column may mix scripts, so this sign does not count in a row with a path.
    if any(_is_unlike(cell, column) for cell, column in pairs) and len(row) > 1 and not _has_path(row):
        return True
    if _is_data([cell for cell in row if not _NUMBERED_NAME.fullmatch(cell) and not _YEAR.fullmatch(cell)]):
        return False
    lengths = [len(cell.split()) for cell in row]
    if max(lengths) <= 4 and any(map(_is_usual_name, row)) and (len(row) > 1 or lengths == [1]):
        return True
    if not is_first or max(lengths) > 3 or any(cell.endswith((".", "!", "?", "؟")) for cell in row):
        return False
    # A list of words, alone or with their translations, begins like any other of its rows.
    names = [cell for cell in row if cell]
    if len(row) == 1 or not all(map(ARABIC.search, names)):
        return not any(map(ARABIC.search, row))
    if any(cell in column for cell, column in pairs):
        return False
    # Arabic names are definite nouns, and shorter than what stands below them.
    if 1 in lengths and all(name.split()[-1].startswith("ال") for name in names):
        return True
    return max(lengths) == 1 and any(len(" ".join(column).split()) >= 3 * len(column) for _, column in pairs)
