"""Diacritic and word error rates, in each of the ways that they are counted."""

from dataclasses import dataclass

import numpy as np

from diacritizer.scoring.pairing import Pair
from diacritizer.text.alphabet import BARE, Flags, Indices, is_one_of, run_ends, run_starts


@dataclass(frozen=True)
class Tally:
    """A rate as its two counts on each line, which is what resampling needs."""

    part: Indices
    whole: Indices

    @property
    def percent(self) -> float:
        return float(100 * self.part.sum() / max(self.whole.sum(), 1))


def error_rates(pair: Pair) -> dict[str, Tally]:
    """By the names that `docs/metrics.md` defines."""
    letters, marked = pair.letters, pair.gold != BARE
    last = run_ends(letters)
    tokens = ~is_one_of(pair.codes, " \t\n\xa0")
    tallies = {}
    for suffix, words, counted in (
        ("", letters, letters),
        ("_no_ending", letters, letters & ~last),
        ("_marked", letters, marked),
        ("_marked_no_ending", letters, marked & ~last),
        ("_paper", tokens, tokens),
    ):
        tallies[f"der{suffix}"] = _letter_tally(pair, counted)
        tallies[f"wer{suffix}"] = _word_tally(pair, words, counted)
    return tallies | {"der_last": _letter_tally(pair, last), "der_last_paper": _letter_tally(pair, run_ends(tokens))}


def _letter_tally(pair: Pair, counted: Flags) -> Tally:
    return Tally(pair.per_line(pair.wrong & counted), pair.per_line(counted))


def _word_tally(pair: Pair, words: Flags, counted: Flags) -> Tally:
    starts = run_starts(words)
    wrong = np.zeros_like(starts)
    wrong[starts] = np.logical_or.reduceat(pair.wrong & counted, np.flatnonzero(starts))
    return Tally(pair.per_line(wrong), pair.per_line(starts))
