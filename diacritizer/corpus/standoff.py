"""Stand-off annotation: the diacritics of some words of a corpus, kept apart from its text.

A record is one line: a sentence's key, then each word's number and its diacritics in Buckwalter, with a hyphen
for each letter. So labels can be shared without the text that they belong to.
"""

import re
from collections.abc import Iterable
from itertools import count

from diacritizer.corpus.cleaning import sentences
from diacritizer.errors import DiacritizerError
from diacritizer.files import sha256
from diacritizer.text.alphabet import LETTERS, MARKS, WORD
from diacritizer.text.buckwalter import from_buckwalter, to_buckwalter
from diacritizer.text.marks import put_together, strip

_KEY_DIGITS = 12
_RECORD = re.compile(rf"[0-9a-f]{{{_KEY_DIGITS}}}( [0-9]{{1,4}}:-[-{to_buckwalter(MARKS)}]*)+")
_LETTER = re.compile(f"[{LETTERS}]")


def standoff_record(sentence: str) -> str:
    """The record of the words that have diacritics in this sentence.

    >>> standoff_record("ثم كُتِبَ الدرس.")[12:]
    ' 1:-u-i-a'
    """
    words = [(number, word) for number, word in enumerate(WORD.findall(sentence)) if word != strip(word)]
    return _key(sentence) + "".join(f" {number}:{to_buckwalter(_LETTER.sub('-', word))}" for number, word in words)


def annotated(lines: Iterable[str], records: Iterable[str]) -> list[str]:
    """The sentences that have a record, each with its record's diacritics and no others."""
    waiting = dict(_parsed(record.strip()) for record in records if record.strip())
    keyed = ((_key(sentence), sentence) for sentence in sentences(lines))
    return [_filled_in(sentence, waiting.pop(key)) for key, sentence in keyed if key in waiting]


def _key(sentence: str) -> str:
    return sha256(strip(sentence))[:_KEY_DIGITS]


def _parsed(record: str) -> tuple[str, dict[int, list[str]]]:
    if not _RECORD.fullmatch(record):
        raise DiacritizerError(f"{record[:40]!r} is not a stand-off record. See docs/training.md.")
    key, *entries = record.split()
    pairs = (entry.split(":") for entry in entries)
    return key, {int(number): from_buckwalter(marks).split("-") for number, marks in pairs}


def _filled_in(sentence: str, marks_of: dict[int, list[str]]) -> str:
    bare, numbers = strip(sentence), count()
    lengths = dict(enumerate(map(len, WORD.findall(bare))))
    if any(lengths.get(number) != len(marks) - 1 for number, marks in marks_of.items()):
        raise DiacritizerError(f"The stand-off record {_key(bare)} does not fit the words of its sentence.")
    return WORD.sub(
        lambda word: put_together(word[0], marks) if (marks := marks_of.get(next(numbers))) else word[0], bare
    )
