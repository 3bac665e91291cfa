"""What tables, JSON and translation files have in common: many small values, of which some are prose."""

import re
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

import numpy as np

from diacritizer.documents.plain import prose_of
from diacritizer.documents.stretch import Stretch, StretchBuilder
from diacritizer.text.alphabet import LETTERS, MARKS

#: Finds any Arabic letter, presentation forms included.
ARABIC = re.compile(f"[{LETTERS}\u0671-\u06d3\ufb50-\ufdfb\ufe80-\ufefc]")

_IGNORED = re.compile(f"[{MARKS}\ufeff\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_TOKEN = re.compile(r"[\w./\\:@#~%?&=+-]+")
_SIGN_OF_NAME = re.compile(r"[\da-zA-Z_/\\@#]|\w[.:-]\w|^\.\.?\w+\.")
_FILE = re.compile(r"(?P<stem>[^\n<>\"|?!؟،؛]{1,500})\.(?:[a-zA-Z][a-zA-Z\d]{1,6}|3gp|7z)")
_FOLDER = re.compile(r"(?:[a-zA-Z]:[\\/]|\\\\|(?:~|\.\.?)/|/[^\s/]+/)[\w \\/().-]*|[\w.-]+[\\/][\w \\/().-]*[\\/]")
#: A spreadsheet's formula, or JSON inside a value.
_CODE = re.compile(r"=[\w(+'\"-].*[(!&].*|(?:\[\s*)*\{\s*[\"'][^\"']*[\"']\s*:.*[\]}]", re.DOTALL)
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\da-zA-Z_]+")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_IDENTIFIERS = _words(
    """id ids uid uuid guid key slug sku ref path paths filepath file files filename dir directory folder url urls uri
    href src wav code regex sql speaker username معرف مسار ملف مجلد رابط"""
)
_CATEGORIES = _words(
    """label labels class category categories type kind tag tags lang language dialect split role status sentiment
    gender audio image icon رمز كود رقم تصنيف فئة نوع وسم"""
)


class Holds(Enum):
    """What a column or a key holds, which decides the values of it that are prose."""

    NO_PROSE = auto()
    #: A lone word is a label that programs compare. Longer values are judged by their shape.
    LABELS = auto()
    ANYTHING = auto()
    #: The user picked it.
    PROSE = auto()


@lru_cache(maxsize=4096)
def held_under(name: str) -> Holds:
    """What a column or a key holds, as far as its name tells.

    >>> [held_under(name).name for name in ("lessonId", "file_name", "open_file", "label", "text")]
    ['NO_PROSE', 'NO_PROSE', 'LABELS', 'LABELS', 'ANYTHING']
    """
    words = [word.lower().removeprefix("ال") for word in _NAME_PART.findall(undiacritized(name))]
    words = [word for word in words if word not in ("name", "اسم")]
    if not words:
        return Holds.ANYTHING
    head = words[-1] if words[0].isascii() else words[0]  # Arabic puts the main noun first
    if head in _IDENTIFIERS and (len(words) == 1 or head in ("id", "path", "filepath", "filename", "معرف", "مسار")):
        return Holds.NO_PROSE
    return Holds.LABELS if head in _IDENTIFIERS or head in _CATEGORIES else Holds.ANYTHING


def undiacritized(value: str) -> str:
    """The value without diacritics, direction marks or outer spaces, so that it is judged alike with and without."""
    return _IGNORED.sub("", value).strip()


def is_prose(value: str, holds: Holds) -> bool:
    """Whether a value should get diacritics."""
    if holds is Holds.NO_PROSE or not ARABIC.search(value):
        return False
    if holds is Holds.PROSE:
        return True
    value = undiacritized(value)
    return not (is_identifier(value) or _CODE.fullmatch(value) or (holds is Holds.LABELS and " " not in value))


def is_identifier(value: str) -> bool:
    """Whether an undiacritized value is, as a whole, an id, a number, a path or an address.

    >>> [is_identifier(value) for value in ("درس_1", "ملفات/الدرس الأول.pdf", "نعم.", "افتح الملف a.pdf")]
    [True, True, False, False]
    """
    if " " not in value and _TOKEN.fullmatch(value):
        return bool(_SIGN_OF_NAME.search(value))
    if "." in value[-8:] and (file := _FILE.fullmatch(value)):
        # A sentence may end with a file's name, too.
        words = file["stem"].split() or [""]
        if re.search(r"[\\/]", words[0]):
            return True
        is_whole_name = (words[-1].isascii() and not words[-1].strip("()").isdigit()) or "/" in words[-1]
        return len(words) == 1 or (len(words) <= 4 and not is_whole_name)
    return bool(_FOLDER.fullmatch(value))


def add_value(builder: StretchBuilder, *spans: tuple[int, int]) -> None:
    """Add one value, which may be written in several parts."""
    for start, end in spans:
        builder.add(start, end)
    builder.add_context("\n")


def with_wraps_joined(stretch: Stretch, wrapped: bool | None) -> Stretch:
    """Read the lines of each value as plain text's are read. All of the prose must come from `add_value`."""
    ends = (np.flatnonzero(stretch.starts == stretch.ends) + 1).tolist()
    if stretch.prose.count("\n") == len(ends) and "\r" not in stretch.prose:
        return stretch
    values = (stretch.prose[start : end - 1] for start, end in pairwise([0, *ends]))
    return replace(stretch, prose="".join(prose_of(value, wrapped) + "\n" for value in values))


def listed(names: Iterable[str]) -> str:
    """The first few names, for a message of one line."""
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:20]) + ", ..." * (len(shown) > 20)
