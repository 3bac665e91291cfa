"""A user's own spellings, such as names, which the model must follow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.files import SAVE_AS_UTF8, read_text, split_lines
from diacritizer.text.alphabet import BARE, LABEL_OF, SHADDA, WORD, Codes, Flags, Labels, from_codes, is_letter
from diacritizer.text.labelsets import JOINED, SHADDA_PART, VOWEL_PART
from diacritizer.text.normalization import normalize
from diacritizer.text.spelling import ARTICLES, PARTICLES, SUN_LETTERS, move_off_alef

_SUFFIXES = ("", "ه", "ها", "هما", "هم", "هن", "ك", "كما", "كم", "كن", "ي", "نا", "ا")
_DUAL_SUFFIXES = ("ان", "ين")
#: A shorter entry would be found inside other words: ريم in كريم, and علي in عليه.
SHORTEST_WITH_CLITIC = 4
#: The article, or a ة that turns into ت, is sign enough for one letter fewer.
_SHORTEST_NOUN = 3


class _Split(NamedTuple):
    """A way to read a word of the text, which holds for entries of at least `shortest` letters."""

    prefix: str
    stem: str
    suffix: str
    shortest: int


@dataclass(frozen=True)
class _Match:
    """The labels of a listed word, from the letter `offset` of the word in the text."""

    offset: int
    labels: Labels


class WordList:
    """One diacritized word or name on each line. Where a word's last letter has no vowel, the model supplies it.

    Args:
        entries: the lines, or the path of a UTF-8 file that holds them.

    Raises:
        DiacritizerError: naming a line that has no diacritics, or that contradicts an earlier one.
    """

    def __init__(self, entries: Iterable[str] | str | Path) -> None:
        source = "The word list"
        if isinstance(entries, str | Path):
            source, entries = str(entries), split_lines(read_text(Path(entries), remedy=SAVE_AS_UTF8))
        #: By an entry's undiacritized words, the labels of each.
        self._entries: dict[tuple[str, ...], list[Labels]] = {}
        for number, entry in enumerate(entries, 1):
            if entry.strip() and not entry.lstrip().startswith("#"):
                self._add(entry, f"{source}, line {number}")
        #: By an entry's first word, the entries that open with it, longest first.
        self._openers: dict[str, list[tuple[str, ...]]] = {}
        for words in sorted(self._entries, key=len, reverse=True):
            self._openers.setdefault(words[0], []).append(words)

    def _add(self, entry: str, where: str) -> None:
        text = normalize(entry)
        bare, labels = from_codes(text.codes).rstrip("\n"), move_off_alef(text.codes, text.given)
        if not labels.any() or not is_letter(text.codes[:-1][text.codes[:-1] != ord(" ")]).all():
            raise DiacritizerError(f"{where}: expected an Arabic word or name with its diacritics.")
        parts = [labels[word.start() : word.end()] for word in WORD.finditer(bare)]
        if not all(map(np.array_equal, self._entries.setdefault(tuple(bare.split()), parts), parts)):
            raise DiacritizerError(f"{where}: {bare} is already there with other diacritics. Keep one.")

    def pin(self, codes: Codes, given: Labels) -> tuple[Labels, Flags]:
        """`given` with the listed words' diacritics, and the letters that are to stay bare.

        A word or name whose own diacritics contradict the list is left alone.
        """
        pinned, stays_bare = given.copy(), np.zeros(len(codes), bool)
        text, done = from_codes(codes), 0
        splits_of: dict[str, list[_Split]] = {}
        for word in WORD.finditer(text):
            if word[0] not in splits_of:
                splits_of[word[0]] = [split for split in _splits(word[0]) if split.stem in self._openers]
            if word.start() < done or not splits_of[word[0]]:
                continue
            matches = self._best_match(text, word.start(), word.end(), splits_of[word[0]])
            spans = [(slice(match.offset, match.offset + len(match.labels)), match.labels) for match in matches]
            if all(_agree(given[span], labels) for span, labels in spans):
                for span, labels in spans:
                    pinned[span] = np.maximum(given[span], labels)  # of two that agree, the fuller is the higher
                    stays_bare[span][:-1] = pinned[span][:-1] == BARE
                    done = span.stop
        return pinned, stays_bare

    def _best_match(self, text: str, start: int, end: int, splits: list[_Split]) -> list[_Match]:
        """The longest name wins, and then the entry with the fewest letters around it."""
        best: list[_Match] = []
        for prefix, stem, suffix, shortest in splits:
            for words in self._openers[stem]:
                rest = "".join(f" {word}" for word in words[1:])
                after = end + len(rest)
                if len(words) <= len(best) or len(stem + rest) < shortest:
                    continue
                if rest and (suffix or text[end:after] != rest or WORD.match(text, after)):
                    continue
                first, *others = self._entries[words]
                best, offset = [_inflected(start, prefix, stem, suffix, first, text[start:end])], end + 1
                for labels in others:
                    best.append(_Match(offset, labels))
                    offset += len(labels) + 1
        return best


def _splits(word: str) -> Iterator[_Split]:
    """Each way to read a word as a prefix, a listed spelling and a suffix, with the plainest first."""
    for suffix in (suffix for suffix in _SUFFIXES + _DUAL_SUFFIXES if word.endswith(suffix)):
        body = word[: len(word) - len(suffix)]
        for prefix in (prefix for prefix in PARTICLES + ARTICLES if body.startswith(prefix)):
            stem, definite = body[len(prefix) :], prefix in ARTICLES
            if definite and suffix and suffix not in _DUAL_SUFFIXES:
                continue
            shortest = 1 if stem == word else _SHORTEST_NOUN if definite else SHORTEST_WITH_CLITIC
            if suffix not in _DUAL_SUFFIXES:
                yield _Split(prefix, stem, suffix, shortest)
            if suffix not in ("", "ا") and stem.endswith("ت"):
                yield _Split(prefix, stem[:-1] + "ة", suffix, _SHORTEST_NOUN)
            if definite and prefix.endswith("لل") and not suffix:
                # After ل the article has no alef, and three lams are written as two.
                yield from (_Split(prefix[:-1], article + stem, "", 1) for article in ("ال", "الل"))


def _inflected(start: int, prefix: str, stem: str, suffix: str, labels: Labels, word: str) -> _Match:
    """An entry's labels as they stand in `word`."""
    labels = labels[len(prefix) + len(stem) + len(suffix) - len(word) :].copy()
    if prefix in ARTICLES and stem[0] in SUN_LETTERS:
        labels[0] = JOINED[LABEL_OF[SHADDA], VOWEL_PART[labels[0]]]
    if suffix or prefix in ARTICLES:
        labels[-1] = SHADDA_PART[labels[-1]]  # the entry's own ending would not fit
    return _Match(start + len(prefix), labels)


def _agree(typed: Labels, listed: Labels) -> bool:
    vowels = VOWEL_PART[typed], VOWEL_PART[listed]
    same_vowel = (vowels[0] == vowels[1]) | (vowels[0] == BARE) | (vowels[1] == BARE)
    lacks_shadda = [(SHADDA_PART[one] == BARE) & (one != BARE) for one in (typed, listed)]
    has_shadda = [SHADDA_PART[one] != BARE for one in (typed, listed)]
    return bool((same_vowel & ~(lacks_shadda[0] & has_shadda[1]) & ~(lacks_shadda[1] & has_shadda[0])).all())
