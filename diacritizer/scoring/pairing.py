"""Set a gold text and a predicted one side by side, letter by letter."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.files import BYTE_ORDER_MARK, split_lines
from diacritizer.text.alphabet import (
    FATHA,
    FATHATAN,
    LABEL_OF,
    SUKUN,
    WORD,
    Codes,
    Flags,
    Indices,
    Labels,
    from_codes,
    is_letter,
    is_one_of,
    shifted,
)
from diacritizer.text.forms import COMBINING_HAMZAS
from diacritizer.text.labelsets import JOINED, SHADDA_PART, VOWEL_PART, relabelling
from diacritizer.text.marks import read_labels
from diacritizer.text.spelling import ends_word

Text = str | Iterable[str]
_WITHOUT_SUKUN = relabelling(lambda marks: marks.replace(SUKUN, ""))
_WITHOUT_FATHA = relabelling(lambda marks: marks.replace(FATHA, ""))


@dataclass(frozen=True)
class Pair:
    """The gold text's bare characters, each line ended by a line feed, and both texts' labels for them."""

    codes: Codes
    gold: Labels
    predicted: Labels
    #: Harmless differences between the texts, which a user should still hear of.
    notes: tuple[str, ...] = ()

    @cached_property
    def letters(self) -> Flags:
        return is_letter(self.codes)

    @cached_property
    def wrong(self) -> Flags:
        return self.gold != self.predicted

    @cached_property
    def line_starts(self) -> Indices:
        return np.flatnonzero(np.roll(self.codes, 1) == ord("\n"))

    def per_line(self, flags: Flags) -> Indices:
        return np.add.reduceat(flags, self.line_starts, dtype=np.int64)

    def relaxed(self) -> "Pair":
        return replace(self, gold=_relax(self.codes, self.gold), predicted=_relax(self.codes, self.predicted))


def pair_texts(gold: Text, predicted: Text) -> Pair:
    """The texts must have the same letters in the same order.

    Published systems rewrap lines, add hamzas and swap ى with ي. That shifts no letter, so it is noted and scored.
    """
    (codes, gold_labels), (other_codes, other_labels) = _read(gold), _read(predicted)
    letters, other_letters = is_letter(codes), is_letter(other_codes)
    if not letters.any():
        raise DiacritizerError("The gold text has no Arabic letters to score.")
    if difference := _first_difference(codes, other_codes, _undotted):
        raise DiacritizerError(f"The letters differ: {difference}. Score two texts with the same letters.")
    notes = []
    if difference := _first_difference(codes, other_codes, lambda letters: letters):
        notes.append(f"Some hamzas or dots differ; first {difference}. Only marks are scored.")
    lines, other_lines = (np.cumsum(text == ord("\n"))[is_letter(text)] + 1 for text in (codes, other_codes))
    if (lines != other_lines).any():
        notes.append(
            f"The letters match, but from gold line {lines[(lines != other_lines).argmax()]} they are on other lines."
        )
    predicted_labels = np.zeros_like(gold_labels)
    predicted_labels[letters] = other_labels[other_letters]
    return Pair(codes, gold_labels, predicted_labels, tuple(notes))


def _read(text: Text) -> tuple[Codes, Labels]:
    joined = text if isinstance(text, str) else "\n".join(line.rstrip("\r\n") for line in text)
    if any(hamza in joined for hamza in COMBINING_HAMZAS):
        joined = unicodedata.normalize("NFC", joined)
    lines = split_lines(joined.removeprefix(BYTE_ORDER_MARK).rstrip())
    return read_labels("\n".join(line.strip() for line in lines) + "\n")


def _undotted(letters: Codes) -> Codes:
    return np.where(is_one_of(letters, "أإآ"), ord("ا"), np.where(letters == ord("ى"), ord("ي"), letters))


def _first_difference(gold: Codes, predicted: Codes, fold: Callable[[Codes], Codes]) -> str:
    places = [np.flatnonzero(is_letter(codes)) for codes in (gold, predicted)]
    shared = min(map(len, places))
    first = np.append(fold(gold[places[0][:shared]]) != fold(predicted[places[1][:shared]]), True).argmax()
    if first == len(places[0]) == len(places[1]):
        return ""

    def describe(codes: Codes, letters: Indices) -> str:
        lines = from_codes(codes).split("\n")[:-1]
        if first == len(letters):
            return f"ends at line {len(lines)}"
        before = from_codes(codes[: letters[first]]).split("\n")
        word = next(found[0] for found in WORD.finditer(lines[len(before) - 1]) if found.end() > len(before[-1]))
        return f"has {word[:30]} on line {len(before)} of {len(lines)}"

    return f"the gold {describe(gold, places[0])}, and the prediction {describe(predicted, places[1])}"


def _relax(codes: Codes, labels: Labels) -> Labels:
    labels = _WITHOUT_SUKUN[labels]
    before_alef = is_letter(codes) & is_one_of(shifted(codes, 1), "اى")
    labels = np.where(before_alef, _WITHOUT_FATHA[labels], labels)
    takes_tanween = before_alef & (VOWEL_PART[shifted(labels, 1)] == LABEL_OF[FATHATAN])
    labels = np.where(takes_tanween, JOINED[SHADDA_PART[labels], LABEL_OF[FATHATAN]], labels)
    labels = labels * ~is_one_of(codes, "اإآى")
    return np.where(ends_word(codes, "من", "عن", "ومن", "وعن"), SHADDA_PART[labels], labels)
