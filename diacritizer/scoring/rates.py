"""Diacritic and word error rates, in each of the ways that they are counted."""

from dataclasses import dataclass

import numpy as np

from diacritizer.scoring.pairing import Pair
from diacritizer.text.alphabet import BARE, Indices, is_one_of, run_ends, run_starts

#: docs/metrics.md defines these. After `der` or `wer`, each part of a name changes what is counted.
ERROR_RATES = (
    *(rate + kind for kind in ("", "_no_ending", "_marked", "_marked_no_ending", "_paper") for rate in ("der", "wer")),
    "der_last",
    "der_last_paper",
)


@dataclass(frozen=True)
class Tally:
    """A rate as its numerator and denominator on each line, or run of words, which is what resampling needs."""

    part: Indices  # (units,)
    whole: Indices  # (units,)

    @property
    def percent(self) -> float:
        return float(100 * self.part.sum() / max(self.whole.sum(), 1))


def error_rate(pair: Pair, metric: str) -> Tally:
    """One of `ERROR_RATES`."""
    in_word = ~is_one_of(pair.codes, " \t\n\xa0") if "_paper" in metric else pair.letters  # (characters,)
    counted = pair.gold != BARE if "_marked" in metric else in_word
    if "_no_ending" in metric:
        counted = counted & ~run_ends(in_word)
    if "_last" in metric:
        counted = run_ends(in_word)
    if metric.startswith("der"):
        return Tally(pair.per_unit(pair.wrong & counted), pair.per_unit(counted))
    opens_word = run_starts(in_word)
    opens_wrong_word = np.zeros_like(opens_word)
    opens_wrong_word[opens_word] = np.logical_or.reduceat(pair.wrong & counted, np.flatnonzero(opens_word))
    return Tally(pair.per_unit(opens_wrong_word), pair.per_unit(opens_word))
