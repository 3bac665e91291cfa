"""Tell the line ends of a hard-wrapped paragraph from those of lists, verse, tables and one sentence a line.

A wrapped line is full: the next line's first word would not have fitted on it. Lines that only happen to be
of one length are full too, so some other sign of running prose is needed as well.
"""

import re
from collections import Counter
from itertools import pairwise

from diacritizer.text.alphabet import MARKS

#: A longer line, with its end, is never joined to another.
LONGEST_LINE = 1000
#: Text is not taken to be wrapped outside these columns, and seldom is beyond the usual.
NARROWEST, USUAL_WIDEST, WIDEST = 30, 80, 160
#: Where there is no blank line, so many lines are judged together.
MOST_LINES = 60
#: Wrapping by a font's widths or by bytes leaves lines full only to this share of the longest.
RAGGED = 0.84

_MARK = re.compile(f"[{MARKS}]")
_PREFIX = re.compile(r"[ \t\ufeff\u200e\u200f]*(?:>[ \t]*)*")
_ITEM = re.compile(r"(?:[-–—*+•◦▪●·]|\(?\d{1,3}[.)]|\d{1,3} ?[-–ـ]|\(?[^\W\d]ـ?(?:\)| ?-)|[أبجد]\.)\s|[•◦▪●]")
_NEVER_JOINED = re.compile(r"^#{1,6} |^\{\"|-->|[\t|│\v\f\x85\u2028\u2029]|^[-=_*~ ]{3,}$")
#: What parts a verse's halves or a table's columns, if the line beside it has it too.
_COLUMNS = re.compile(r"\S {3,}\S|\s(?:\*+|\.{3,}|…|=+|[/\\]{2})\s+\S|[,;][^\s\d]")
_SENTENCE_END = re.compile(r"[.!?؟…۔][\s\"'»”)\]}\u200e\u200f]*$")
_FULL_STOP, _ANY_STOP = re.compile("[.!?؟]"), re.compile("[.!?؟،؛:()]")
_FINAL_WORD = re.compile(r"([ء-ي]+)[^\w]*$")
#: No sentence, title or verse ends with one of these.
_DANGLING = frozenset(
    re.findall(
        r"\w+",
        "في من إلى الى على عن مع أن ان إن أو او ثم و لم لن قد التي الذي الذين بين حتى إذا لكن عند حيث منذ خلال بأن لأن",
    )
)


class _Line:
    def __init__(self, source: str) -> None:
        self.source = source
        prefix = _PREFIX.match(source)
        self.indent = prefix.end() if prefix else 0
        # Diacritics take no room, so a text is read alike with and without them.
        self.text = _MARK.sub("", source[self.indent :]).rstrip()
        self.margin = len(source[: self.indent].lstrip("\ufeff"))
        self.length = self.margin + len(self.text)
        self.first_word, self.last_word = self.text.partition(" ")[0], self.text.rpartition(" ")[2]
        self.is_item = bool(_ITEM.match(self.text))
        self.ends_sentence = bool(_SENTENCE_END.search(self.text[-8:]))
        self.has_columns = bool(_COLUMNS.search(self.text))
        self.stands_alone = bool(_NEVER_JOINED.search(self.text))

    def may_run_into(self, other: "_Line") -> bool:
        is_new_paragraph = other.is_item or (other.margin > self.margin and not self.is_item)
        return not (
            is_new_paragraph or self.stands_alone or other.stands_alone or (self.has_columns and other.has_columns)
        )


class Unwrapper:
    """Takes lines in turn, and gives them back with spaces in place of their wraps.

    always: join the lines of every paragraph, except those of lists and tables.
    """

    def __init__(self, always: bool) -> None:
        self._always = always
        self._lines: list[_Line] = []
        self._sources: list[str] = []
        self._prose: list[str] = []
        #: Whether the waiting lines go on from others, and whether their first is joined to the last of those.
        self._is_continued = self._is_joined = False
        #: The width of the last wrapped paragraph.
        self._width = 0

    def add(self, source: str, is_long: bool = False) -> None:
        """A line with its end, or any part of a line that `is_long`."""
        if is_long or len(source) > LONGEST_LINE or not source.strip("> \t\r\n\f\ufeff\xa0\u200e\u200f"):
            self.end_paragraph()
            self._sources.append(source)
            self._prose.append(source)
            return
        self._lines.append(_Line(source))
        if len(self._lines) > MOST_LINES:
            self._is_continued = True
            self._settle(self._joins())

    def end_paragraph(self) -> None:
        if self._lines:
            self._settle([*self._joins(), False])
        self._is_continued = False

    def take(self) -> tuple[str, str]:
        """The source and the prose of the lines that were settled since the last call."""
        texts = "".join(self._sources), "".join(self._prose)
        self._sources, self._prose = [], []
        return texts

    def _settle(self, joins: list[bool]) -> None:
        for line, is_wrapped in zip(self._lines, joins, strict=False):
            prose = " " * line.indent + line.source[line.indent :] if self._is_joined else line.source
            self._sources.append(line.source)
            self._prose.append(prose.rstrip("\r\n").ljust(len(prose)) if is_wrapped else prose)
            self._is_joined = is_wrapped
        del self._lines[: len(joins)]

    def _joins(self) -> list[bool]:
        """For each waiting line but the last, whether it runs into the next."""
        possible = [line.may_run_into(following) for line, following in pairwise(self._lines)]
        # Without blank lines, only the short lines show where paragraphs end.
        if not any(possible) or (self._always and not self._is_continued):
            return possible
        wraps = _find_wraps(self._lines, possible, self._width)
        if wraps is None:
            return possible if self._always else [False] * len(possible)
        self._width, joins = wraps
        return joins


def _find_wraps(lines: list[_Line], possible: list[bool], known_width: int) -> tuple[int, list[bool]] | None:
    """The width at which the lines were wrapped and which of them were, or None if they were not."""
    # Each line that stops inside a sentence, with the length that the next word would have given it.
    reach = [line.length + 1 + len(following.first_word) for line, following in pairwise(lines)]
    unfinished = [number for number, may in enumerate(possible) if may and not lines[number].ends_sentence]
    lengths = [line.length for line in lines if " " in line.text and not line.stands_alone]
    if not unfinished or not lengths:
        return None

    def full_lines(width: int, share: float) -> list[int]:
        return [number for number in unfinished if lines[number].length <= width and reach[number] > share * width]

    def misfits(width: int) -> int:
        """One line far too long, such as a title or a line that was edited, says nothing against the others."""
        longer = [length for length in lengths if length > width]
        is_outlier = len(longer) == 1 and RAGGED * longer[0] > width and len(full_lines(width, 1)) >= 2
        return 0 if is_outlier else len(longer)

    # One of the few longest lines gives the width.
    widths = [width for width in sorted(set(lengths))[-3:] if NARROWEST <= width <= WIDEST]
    if not widths:
        return None
    width = max(widths, key=lambda width: (len(full_lines(width, 1)) - 3 * misfits(width), width))
    exact, ragged = full_lines(width, 1), full_lines(width, RAGGED)
    share, full = (1.0, exact) if len(exact) >= 0.8 * len(ragged) else (RAGGED, ragged)
    is_known_width = known_width - 4 <= width <= known_width + 2
    needed = (0.6 if share == 1 else 0.8) * (len(unfinished) + 3 * misfits(width))
    dangling = sum(lines[number].last_word in _DANGLING for number in ragged)
    if not full or len(full) + 2 * dangling < needed:
        return None
    if not dangling:
        # A line or two may be full by chance, above all among long sentences that lack their full stops.
        is_plausible = share == 1 and (width <= USUAL_WIDEST or lines[-1].ends_sentence)
        is_rare = len(full) < (min(3, len(possible) / 2) if is_plausible else 3)
        if (
            (is_rare and not is_known_width)
            or not _runs_on(lines, full, width, len(exact) if share == 1 else 0)
            or _is_verse(lines)
        ):
            return None

    # In a lone paragraph every line is full, and a sentence that ends with its line does not end the paragraph.
    if 2 * len(ragged) >= len(possible) and all(length > RAGGED * width for length in reach):
        return width, possible
    joined = {*full, *(number for number in unfinished if lines[number].last_word in _DANGLING)}
    joined.update([number for number in unfinished if number and lines[number].length > width])
    return width, [number in joined for number in range(len(possible))]


def _runs_on(lines: list[_Line], full: list[int], width: int, exactly_full: int) -> bool:
    """Whether the full lines lead to a sentence's end or a short last line. The more there are, the less is asked."""
    punctuation = _ANY_STOP if exactly_full >= 3 else _FULL_STOP
    following = [lines[number + 1] for number in full]
    signs = sum(bool(punctuation.search(line.text)) or line.length < 0.6 * width for line in following)
    return exactly_full >= 6 or signs >= len(full) / 12


def _is_verse(lines: list[_Line]) -> bool:
    """Whether the lines are of about one length, and all of them rhyme, or every second one does."""
    lengths = sorted(line.length for line in lines)
    if len(lines) > 3:  # a title may stand above them
        del lengths[0]
    if min(lengths[0], lines[-1].length) < 0.65 * lengths[-1]:
        return False
    words = [match[1] if (match := _FINAL_WORD.search(line.text[-20:])) else "" for line in lines]
    # The rhyme is the last consonant, with any long vowel after it.
    rhymes = [word[max(len(word.rstrip("اىوي")) - 1, 0) :].replace("ى", "ا").rstrip("وي") for word in words]
    for rhyming in (rhymes, rhymes[::-2]) if len(lines) > 3 else (rhymes,):
        rhyme, count = Counter(rhyming).most_common(1)[0]
        if rhyme and count >= max(2, 0.75 * len(rhyming)) and (rhyme != "ة" or count > 3):
            return True
    return False
