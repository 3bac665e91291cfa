"""Read a text as the scorer counts it: plain letters, a label for each, and each word's accepted readings."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from diacritizer.files import BYTE_ORDER_MARK, split_lines
from diacritizer.text.alphabet import (
    LETTERS,
    LINE_FEED,
    MARKS,
    Codes,
    Flags,
    Indices,
    Labels,
    is_letter,
    is_mark,
    run_ends,
    run_starts,
    shifted,
    to_codes,
)
from diacritizer.text.forms import COMBINING_HAMZAS, COMPOSED, plain_form
from diacritizer.text.marks import read_labels

Text = str | Iterable[str]
_SPLIT_HAMZA = re.compile(f"([^{MARKS}])([{MARKS}]*)([{COMBINING_HAMZAS}]+)")
_LIGATURE = re.compile(f"([\ufb50-\ufdff\ufef5-\ufefc])([{MARKS}]+)")


@dataclass(frozen=True)
class LabelledText:
    """A text without its diacritics, each line ended by a line feed, and the labels that they stood for."""

    codes: Codes  # (characters,)
    labels: Labels  # (characters,)
    #: Where each character lies in its word's first reading. For most, that is its own place.
    in_first_reading: Indices  # (characters,)
    #: The line of each diacritic that sits on no letter.
    stray_lines: Indices

    @property
    def kept(self) -> Flags:
        """The characters that remain when each word has one reading, its first."""
        return self.in_first_reading == np.arange(len(self.codes))


def read(text: Text, version: int) -> LabelledText:
    """Counting version 1 knew only the 36 plain letters, and one reading of a word."""
    joined = text if isinstance(text, str) else "\n".join(line.rstrip("\r\n") for line in text)
    if any(hamza in joined for hamza in COMBINING_HAMZAS):
        joined = unicodedata.normalize("NFC", joined)
    if version > 1:
        joined = _in_plain_letters(joined)
    lines = split_lines(joined.removeprefix(BYTE_ORDER_MARK).rstrip())
    joined = "\n".join(line.strip() for line in lines) + "\n"
    codes, labels = read_labels(joined)
    in_first_reading = _in_first_reading(codes) if version > 1 else np.arange(len(codes))
    return LabelledText(codes, labels, in_first_reading, _stray_lines(to_codes(joined)))


def undiacritized(gold: str) -> str:
    """The input that a system should be given for a gold text: no diacritics, and one reading of each word.

    Everything else stays as it was typed.

    >>> undiacritized("مِنْطَقَةً/مَنْطِقَةً وَ/أَوْ")
    'منطقة و/أو'
    """
    forms = {character: _plain_letters(character) for character in set(gold)}
    bare = gold.translate({ord(typed): None for typed, form in forms.items() if form and not form.strip(MARKS)})
    if "/" not in bare:
        return bare
    in_words = "".join(typed for typed, form in forms.items() if _is_in_word(form))

    def first_readings(chain: re.Match[str]) -> str:
        words = chain[0].split("/")
        letters = [_in_plain_letters(word) for word in words]
        return "/".join(word for n, word in enumerate(words) if not (n and letters[n] and letters[n] == letters[n - 1]))

    word = f"[{LETTERS}{in_words}]+"
    return re.sub(f"{word}(?:/{word})*", lambda chain: first_readings(chain) if "/" in chain[0] else chain[0], bare)


def _is_in_word(form: str) -> bool:
    return all(character in LETTERS + MARKS + COMBINING_HAMZAS for character in form)


@cache
def _plain_letters(character: str) -> str:
    """What the models read for a character that is part of an Arabic word. Any other stays as it is."""
    form = plain_form(character)
    return form if _is_in_word(form) and not character.isascii() else character


def _in_plain_letters(text: str) -> str:
    """Persian letters and presentation forms become the plain ones; tatweel and invisible characters go."""

    def expanded(ligature: re.Match[str]) -> str:
        # Diacritics after a ligature such as ﻻ are the lam's, since the alef takes none.
        letters, marks = _plain_letters(ligature[1]), ligature[2]
        return letters[:-1] + marks + letters[-1] if letters[1:].endswith(tuple("اآى")) else letters + marks

    def composed(split: re.Match[str]) -> str:
        letter, marks, hamzas = split.groups()
        return COMPOSED.get((letter, hamzas[0]), letter) + marks

    forms = {ord(typed): form for typed in set(text) if (form := _plain_letters(typed)) != typed}
    if forms:
        # First, so that the diacritics of a ligature stand right after it in their plain forms.
        text = text.translate({code: form for code, form in forms.items() if not form.strip(MARKS)})
        text = _LIGATURE.sub(expanded, text).translate(forms)
    return _SPLIT_HAMZA.sub(composed, text) if any(hamza in text for hamza in COMBINING_HAMZAS) else text


def _in_first_reading(codes: Codes) -> Indices:
    """Words with the same letters and only a slash between them are readings of one word."""
    places, letters = np.arange(len(codes)), is_letter(codes)
    starts, ends = np.flatnonzero(run_starts(letters)), np.flatnonzero(run_ends(letters)) + 1  # (words,)
    after_slash = shifted(codes == ord("/"), -1) & shifted(letters, -2)
    for word in np.flatnonzero(after_slash[starts]):
        this, previous = slice(starts[word], ends[word]), slice(starts[word - 1], ends[word - 1])
        if np.array_equal(codes[this], codes[previous]):
            places[this] = places[previous]
            places[previous.stop] = places[previous.stop - 1]  # the slash is dropped with the later reading
    return places


def _stray_lines(typed: Codes) -> Indices:
    marks = is_mark(typed)
    strays = np.flatnonzero(run_starts(marks) & ~shifted(is_letter(typed), -1))
    return np.searchsorted(np.flatnonzero(typed == LINE_FEED), strays) + 1
