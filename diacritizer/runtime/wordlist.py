"""A user's own spellings, such as names, which the model must follow."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.files import SAVE_AS_UTF8, read_text, split_lines
from diacritizer.text.alphabet import BARE, WORD, Codes, Flags, Labels, from_codes, is_letter
from diacritizer.text.labelsets import SHADDA_PART
from diacritizer.text.normalization import normalize
from diacritizer.text.spelling import move_off_alef

_PREFIXES = ("", "و", "ف", "ب", "ل", "ك", "وب", "ول", "فب", "فل")
#: A shorter entry would be found inside other words: ريم in كريم.
SHORTEST_WITH_PREFIX = 4


class WordList:
    """One marked word a line. If its last letter has no vowel, the model supplies the case ending."""

    def __init__(self, entries: Iterable[str] | str | Path) -> None:
        source = "The word list"
        if isinstance(entries, str | Path):
            source, entries = str(entries), split_lines(read_text(Path(entries), remedy=SAVE_AS_UTF8))
        self._labels: dict[str, Labels] = {}
        for number, entry in enumerate(entries, 1):
            if not entry.strip() or entry.lstrip().startswith("#"):
                continue
            normalized = normalize(entry)
            letters = is_letter(normalized.codes)
            bare, labels = (
                from_codes(normalized.codes[letters]),
                move_off_alef(normalized.codes, normalized.given)[letters],
            )
            if len(WORD.findall(from_codes(normalized.codes))) != 1 or not labels.any():
                raise DiacritizerError(f"{source}, line {number}: expected one Arabic word with its marks.")
            if not np.array_equal(self._labels.setdefault(bare, labels), labels):
                raise DiacritizerError(f"{source}, line {number}: {bare} is already there with other marks. Keep one.")

    def pin(self, codes: Codes, given: Labels) -> tuple[Labels, Flags]:
        """`given` with the listed words' marks, and the letters that are to stay bare.

        A word whose own marks contradict the list is left alone.
        """
        pinned, stays_bare = given.copy(), np.zeros(len(codes), bool)
        for found in WORD.finditer(from_codes(codes)):
            labels = self._find(found[0])
            if labels is None:
                continue
            word = slice(found.end() - len(labels), found.end())
            typed = given[word]
            if (
                (typed == BARE)
                | (labels == BARE)
                | (SHADDA_PART[labels] == typed)
                | (SHADDA_PART[typed] == labels)
                | (typed == labels)
            ).all():
                pinned[word] = np.maximum(typed, labels)
                stays_bare[word][:-1] = pinned[word][:-1] == BARE
        return pinned, stays_bare

    def _find(self, word: str) -> Labels | None:
        for prefix in _PREFIXES:
            stem = word[len(prefix) :]
            if word.startswith(prefix) and stem in self._labels and (not prefix or len(stem) >= SHORTEST_WITH_PREFIX):
                return self._labels[stem]
        return None
