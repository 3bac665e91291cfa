"""Each wrong word, and its kind by the categories of Moumen et al.'s Tables IV and V."""

from dataclasses import dataclass

import numpy as np

from diacritizer.scoring.pairing import Pair
from diacritizer.text.alphabet import (
    DAMMA,
    FATHA,
    KASRA,
    LABELS,
    SHADDA,
    TANWEENS,
    VOWELS,
    from_codes,
    run_ends,
    run_starts,
)

#: Each category with its group, in the paper's order.
CATEGORIES = {
    "shadda": "Form/spelling",
    "tanween": "Form/spelling",
    "active-passive voice": "Grammar",
    "missing short vowel": "Diacritization",
    "confused short vowel": "Diacritization",
    "partial inflection": "Morphology",
    "full inflection": "Morphology",
}


@dataclass(frozen=True)
class Mistake:
    """A word with a wrong letter.

    Attributes:
        line: Its line in the gold text, counted from 1.
        letters: The word without diacritics.
        gold: The gold's diacritics for each letter.
        predicted: The prediction's diacritics for each letter.
    """

    line: int
    letters: str
    gold: tuple[str, ...]
    predicted: tuple[str, ...]

    @property
    def wrong_places(self) -> list[int]:
        """The wrong letters, counted from 0."""
        return [
            place
            for place, (gold, predicted) in enumerate(zip(self.gold, self.predicted, strict=True))
            if gold != predicted
        ]

    @property
    def in_ending(self) -> bool:
        """Whether the last letter, which carries the case ending, is wrong."""
        return self.gold[-1] != self.predicted[-1]

    @property
    def in_stem(self) -> bool:
        """Whether any other letter is wrong."""
        return self.gold[:-1] != self.predicted[:-1]

    def spelled(self, marks: tuple[str, ...]) -> str:
        """The word written with `gold` or with `predicted`."""
        return "".join(map(str.__add__, self.letters, marks))

    @property
    def category(self) -> str:
        """The first of these rules that fits. They look at marks alone, and know no grammar."""
        wrong = [(self.gold[place], self.predicted[place]) for place in self.wrong_places]
        vowels = [{gold[-1:], predicted[-1:]} for gold, predicted in wrong[: len(wrong) - self.in_ending]]
        opens_stem = self.wrong_places[0] <= (self.letters[0] in "وف")
        if opens_stem and vowels[:1] == [{FATHA, DAMMA}] and {FATHA, KASRA} in vowels[1:]:
            return "active-passive voice"
        if any((SHADDA in gold) != (SHADDA in predicted) for gold, predicted in wrong):
            return "shadda"
        if any(_has(gold, TANWEENS) != _has(predicted, TANWEENS) for gold, predicted in wrong):
            return "tanween"
        if any(_has(gold, VOWELS) and not _has(predicted, VOWELS) for gold, predicted in wrong):
            return "missing short vowel"
        if self.in_ending:
            return "full inflection" if self.in_stem else "partial inflection"
        return "confused short vowel"


def find_mistakes(pair: Pair) -> list[Mistake]:
    """Each word with a wrong letter, in the order of the text."""
    starts, ends = np.flatnonzero(run_starts(pair.letters)), np.flatnonzero(run_ends(pair.letters)) + 1
    wrong = np.logical_or.reduceat(pair.wrong, starts)
    lines = np.searchsorted(pair.line_starts, starts[wrong], side="right").tolist()
    return [
        Mistake(
            line,
            from_codes(pair.codes[start:end]),
            *(tuple(LABELS[label] for label in side[start:end]) for side in (pair.gold, pair.predicted)),
        )
        for line, start, end in zip(lines, starts[wrong], ends[wrong], strict=True)
    ]


def _has(marks: str, kinds: str) -> bool:
    return any(mark in kinds for mark in marks)
