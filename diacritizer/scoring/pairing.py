"""Set a gold text and a predicted one side by side, letter by letter."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.files import sha256
from diacritizer.scoring.reading import LabelledText, Text, read
from diacritizer.scoring.relaxed import before_connecting_alef, is_helping_vowel, relax
from diacritizer.text.alphabet import (
    BARE,
    LINE_FEED,
    WORD,
    Codes,
    Flags,
    Indices,
    Labels,
    from_codes,
    is_letter,
    is_one_of,
    run_starts,
)

#: Raise this if any figure would change for the same two texts, and keep the old count for stored runs.
#: Version 2 added helping vowels, several readings, and the letter forms that the models read.
COUNTING_VERSION = 2
#: Undiacritized prose has the odd tanween or shadda, on fewer than this share of its letters.
FEWEST_MARKED = 0.05
#: A text of fewer lines is resampled in up to so many runs of words. One long line would give an interval of no width.
FEWEST_LINES, UNITS_OF_WORDS = 20, 200


@dataclass(frozen=True)
class Pair:
    """The gold text without diacritics, each line ended by a line feed, and both texts' labels for it."""

    codes: Codes  # (characters,)
    gold: Labels  # (characters,)
    predicted: Labels  # (characters,)
    #: Of the gold text with all its readings, so it does not depend on the prediction.
    gold_checksum: str
    #: What did not stop the scoring, but a user should hear of.
    notes: tuple[str, ...] = ()

    @cached_property
    def letters(self) -> Flags:
        return is_letter(self.codes)

    @cached_property
    def wrong(self) -> Flags:
        return self.gold != self.predicted

    @cached_property
    def line_starts(self) -> Indices:
        return np.flatnonzero(np.roll(self.codes, 1) == LINE_FEED)

    def per_line(self, flags: Flags) -> Indices:
        """How many characters are flagged on each line: (characters,) to (lines,)."""
        return np.add.reduceat(flags, self.line_starts, dtype=np.int64)

    @cached_property
    def unit_starts(self) -> Indices:
        """Where the units of resampling begin: lines, or runs of words if there are too few lines to resample."""
        if np.count_nonzero(self.per_line(self.letters)) >= FEWEST_LINES:
            return self.line_starts
        words = np.flatnonzero(run_starts(self.letters))
        return np.append(0, words[:: -(-len(words) // UNITS_OF_WORDS)][1:])

    def per_unit(self, flags: Flags) -> Indices:
        return np.add.reduceat(flags, self.unit_starts, dtype=np.int64)


def pair_texts(gold: Text, predicted: Text, relaxed: bool = False, version: int = COUNTING_VERSION) -> Pair:
    """Pair two texts with the same letters in the same order. `score` describes the arguments and errors.

    Published systems rewrap lines, add hamzas and swap ى with ي. That shifts no letter, so it is noted and scored.
    """
    reference, output = read(gold, version), read(predicted, version)
    kept, output_kept = reference.kept, output.kept
    codes, output_codes = reference.codes[kept], output.codes[output_kept]
    _require_letters(reference)
    if version > 1:
        _require_diacritics(reference, output)
    if difference := _first_difference(codes, output_codes, _undotted):
        raise DiacritizerError(f"The letters differ: {difference}. Score two texts with the same letters.")
    labels = np.zeros(len(codes), np.uint8)
    labels[is_letter(codes)] = output.labels[output_kept & is_letter(output.codes)]

    # Every reading in the gold is set against the prediction's one reading, and then the nearest is kept.
    place = (np.cumsum(kept) - 1)[reference.in_first_reading]  # (characters of all readings,), into `codes`
    gold_labels, labels = reference.labels, labels[place] * is_letter(reference.codes)
    if relaxed and version > 1:
        helping = before_connecting_alef(codes)[place] & is_helping_vowel(reference.codes, gold_labels, labels)
        labels = np.where(helping, gold_labels, labels)
    if relaxed:
        gold_labels, labels = relax(reference.codes, gold_labels), relax(reference.codes, labels)
    nearest = _nearest_readings(reference, gold_labels != labels)
    checksum = sha256(reference.codes.tobytes() + reference.labels.tobytes())
    notes = (*_spelling_notes(codes, output_codes), *_diacritic_notes(reference, output))
    return Pair(codes, gold_labels[nearest], labels[nearest], checksum, notes)


def check_gold(gold: Text) -> None:
    """Raise a `DiacritizerError` if nothing could be scored against this text, before any work is spent on it."""
    reference = read(gold, COUNTING_VERSION)
    _require_letters(reference)
    _require_diacritics(reference, reference)


def _nearest_readings(reference: LabelledText, wrong: Flags) -> Flags:
    """The characters that remain when each word keeps the reading with the fewest errors; the first on a tie."""
    if (kept := reference.kept).all():
        return kept
    letters = is_letter(reference.codes)
    opens_reading = run_starts(letters)
    starts = np.flatnonzero(opens_reading)  # (readings,)
    words, errors = reference.in_first_reading[starts], np.add.reduceat(wrong, starts, dtype=np.int64)
    ranked = np.lexsort((errors, words))
    is_nearest = np.zeros(len(starts), bool)
    is_nearest[ranked[np.unique(words[ranked], return_index=True)[1]]] = True
    return np.where(letters, is_nearest[np.cumsum(opens_reading) - 1], kept)


def _marked_share(text: LabelledText) -> float:
    return np.count_nonzero(text.labels != BARE) / max(np.count_nonzero(is_letter(text.codes)), 1)


def _require_letters(reference: LabelledText) -> None:
    if not is_letter(reference.codes).any():
        raise DiacritizerError("The gold text has no Arabic letters to score.")


def _require_diacritics(reference: LabelledText, output: LabelledText) -> None:
    if (share := _marked_share(reference)) >= FEWEST_MARKED:
        return
    cause = f"has diacritics on only {share:.1%} of its letters" if share else "has no diacritics"
    if _marked_share(output) >= FEWEST_MARKED:
        raise DiacritizerError(
            f"The gold text {cause}, and the prediction is diacritized. If they are swapped, give the gold first."
        )
    raise DiacritizerError(f"The gold text {cause}, so there is nothing to score against. Give a diacritized one.")


def _diacritic_notes(reference: LabelledText, output: LabelledText) -> Iterator[str]:
    for name, lines in (("gold", reference.stray_lines), ("prediction", output.stray_lines)):
        if len(lines):
            yield (
                f"The {name} has stray diacritics, which are on no letter and are not scored: "
                f"{len(lines):,} in all, the first on line {lines[0]}."
            )
    if (gold_share := _marked_share(reference)) < (share := _marked_share(output)) / 2:
        yield (
            f"The gold has diacritics on {gold_share:.0%} of its letters and the prediction on {share:.0%}. "
            "If they are swapped, give the gold first. For a partly diacritized gold, read the marked letters' figures."
        )
    if not output.kept.all():
        yield "Where the prediction repeats a word after a slash, only its first reading is scored."


def _spelling_notes(gold: Codes, predicted: Codes) -> Iterator[str]:
    if difference := _first_difference(gold, predicted, lambda letters: letters):
        yield f"Some hamzas or dots differ; first {difference}. Only marks are scored."
    lines, predicted_lines = (np.cumsum(text == LINE_FEED)[is_letter(text)] + 1 for text in (gold, predicted))
    if (moved := lines != predicted_lines).any():
        yield f"The letters match, but from gold line {lines[moved.argmax()]} they are on other lines."


def _undotted(letters: Codes) -> Codes:
    return np.where(is_one_of(letters, "أإآ"), ord("ا"), np.where(letters == ord("ى"), ord("ي"), letters))


def _first_difference(gold: Codes, predicted: Codes, fold: Callable[[Codes], Codes]) -> str:
    """Where the texts' letters first differ once folded, in words; empty if they never do."""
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
        word = next(match[0] for match in WORD.finditer(lines[len(before) - 1]) if match.end() > len(before[-1]))
        return f"has {word[:30]} on line {len(before)} of {len(lines)}"

    return f"the gold {describe(gold, places[0])}, and the prediction {describe(predicted, places[1])}"
