"""Buckwalter's transliteration, one to one.

An ASCII character that the scheme has taken for an Arabic one is written after a backslash, so that
any text comes back as it was.
"""

import re
from collections.abc import Iterable, Iterator

from diacritizer.text.alphabet import LETTERS, MARKS, TATWEEL

_ARABIC = LETTERS + MARKS + TATWEEL + "\u0670\u0671" + "پچڤگ"
_ASCII = "'|>&<}AbptvjHxd*rzs$SDTZEgfqklmnhwYy" + "FNKaui~o" + "_`{" + "PJVG"
_FORWARD = str.maketrans(dict(zip(_ARABIC, _ASCII, strict=True)) | {taken: "\\" + taken for taken in _ASCII + "\\"})
_BACK = str.maketrans(_ASCII, _ARABIC)
_ESCAPED = re.compile(rf"\\([{re.escape(_ASCII)}\\])")


def to_buckwalter(text: str) -> str:
    r"""
    >>> print(to_buckwalter("كَتَبَ Ali"))
    kataba \A\l\i
    """
    return text.translate(_FORWARD)


def from_buckwalter(text: str) -> str:
    pieces = _ESCAPED.split(text)
    pieces[::2] = [piece.translate(_BACK) for piece in pieces[::2]]
    return "".join(pieces)


def stream_from_buckwalter(chunks: Iterable[str]) -> Iterator[str]:
    waiting = ""
    for chunk in chunks:
        text = waiting + chunk
        waiting = "\\" * ((len(text) - len(text.rstrip("\\"))) % 2)  # its character is in the next chunk
        yield from_buckwalter(text.removesuffix(waiting))
    yield waiting
