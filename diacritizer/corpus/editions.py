"""Find the prose in each corpus's own way of publishing it."""

import re
from collections.abc import Callable

from diacritizer.files import split_lines
from diacritizer.text.alphabet import DAMMA, FATHA, FATHATAN, KASRA, LETTERS, MARKS, SHADDA, SUKUN

_COLOPHON = re.compile(r"\A.*?public\s+domain\.", re.DOTALL)
_TERMINAL_CODE = re.compile(r"\x1b\[\d*m")
_FOOTNOTE_NUMBER = re.compile(f"(?<=[{LETTERS}{MARKS}.،!؟»:؛])[٠-٩]+")
_VERSE = re.compile(r"\\v \S+ (.*)")

_ALLAH = re.compile(f"(?:(?<=ال)|(?<=ل{KASRA}))ل(?=ه[{MARKS}])")
# A letter before a long ā, whether that is written as an alef or, as in هذا, ذلك and لكن, not at all. The و of a
# plural verb stands before a silent alef, and a particle before a connecting one.
_BEFORE_LONG_A = re.compile(
    f"(?!(?<={DAMMA})و|[بل]ا[{LETTERS}]{SUKUN}|بال[{LETTERS}]{FATHA}?{SHADDA})"
    f"[{LETTERS}]{SHADDA}?(?=[اى](?!{FATHATAN}))"
    f"|ه(?=ذ{FATHA}?ا|ذ{KASRA}ه|ؤ{DAMMA}|ك{FATHA}ذ)|ذ(?=ل{KASRA}ك)|ل(?=ك{KASRA}ن|ئ{KASRA}ك)"
)


def hindawi_paragraphs(text: str) -> list[str]:
    """The books open with a colophon, and are hard-wrapped, with a blank line after each paragraph."""
    body = _FOOTNOTE_NUMBER.sub("", _TERMINAL_CODE.sub("", _COLOPHON.sub("", text)))
    return [" ".join(words) for paragraph in re.split(r"\n\s*\n", body) if (words := paragraph.split())]


def kilani_paragraphs(text: str) -> list[str]:
    """Kamil Kilani's books are fully diacritized, but for the fatha before a long ā, which this restores."""
    return [_with_fathas(line) if _is_diacritized(line) else line for line in hindawi_paragraphs(text)]


def _with_fathas(paragraph: str) -> str:
    return _ALLAH.sub(f"ل{SHADDA}{FATHA}", _BEFORE_LONG_A.sub(rf"\g<0>{FATHA}", paragraph))


def _is_diacritized(paragraph: str) -> bool:
    """Some of the books, and most of their footnotes, are not."""
    return sum(map(paragraph.count, MARKS)) > len(paragraph) / 5


def usfm_verses(text: str) -> list[str]:
    """Introductions and headings are only partly diacritized, and are left out."""
    return [verse[1].strip() for line in split_lines(text) if (verse := _VERSE.match(line))]


READERS: dict[str, Callable[[str], list[str]]] = {
    "lines": split_lines,
    "hindawi": hindawi_paragraphs,
    "kilani": kilani_paragraphs,
    "usfm": usfm_verses,
}
