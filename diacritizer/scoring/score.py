"""One call that scores a prediction, and the result that it gives."""

import re
from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.scoring import display, significance
from diacritizer.scoring.alignment import Alignment, TooLongToAlign, align
from diacritizer.scoring.mistakes import CATEGORIES, Mistake, find_mistakes
from diacritizer.scoring.pairing import COUNTING_VERSION, Pair, pair_texts
from diacritizer.scoring.rates import Tally, error_rates
from diacritizer.scoring.reading import Text
from diacritizer.text.alphabet import LABELS, Indices
from diacritizer.text.khorsheed import spoken_places, to_models

MLF_SIGNATURE = f"count:labels|htk:10-7-7|version:{COUNTING_VERSION}"
_HTK_METRICS = ("correction_rate", "accuracy")


def score(gold: Text, predicted: Text, relaxed: bool = False, *, version: int = COUNTING_VERSION) -> "Score":
    """Score marked text against the gold. Each is one string, or an iterable of lines.

    >>> score("كَتَبَ الْوَلَدُ", "كَتَبَ الْوَلَدَ").der
    12.5
    """
    if version not in range(1, COUNTING_VERSION + 1):
        raise DiacritizerError(
            f"There is no counting version {version} here: the newest is {COUNTING_VERSION}. Upgrade diacritizer."
        )
    return Score(pair_texts(gold, predicted, relaxed, version), relaxed, version)


def counting_version(signature: object) -> int:
    """The version that a stored signature names, to give to `score`. Raises `DiacritizerError` if it names none."""
    if not (named := re.search(r"\|version:(\d{1,9})$", str(signature))):
        raise DiacritizerError(f"The stored signature {signature!r} names no counting version.")
    return int(named[1])


class Score:
    """Every figure is a percentage, and an attribute: `der`, `wer_no_ending`, `correction_rate` and so on."""

    def __init__(self, pair: Pair, relaxed: bool, version: int) -> None:
        self.pair = pair
        self._rates = error_rates(self.pair)
        count, gold = "relaxed" if relaxed else "strict", pair.gold_checksum[:12]
        self.signature = f"count:{count}|letters:36|classes:15|htk:10-7-7+spaces|gold:{gold}|version:{version}"

    def __getattr__(self, metric: str) -> float:
        if metric in _HTK_METRICS or metric in vars(self).get("_rates", ()):
            return self.tally(metric).percent
        raise AttributeError(metric)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._rates, *_HTK_METRICS]

    def tally(self, metric: str) -> Tally:
        return self.alignment.tallies[metric] if metric in _HTK_METRICS else self._rates[metric]

    def interval(self, metric: str = "der") -> tuple[float, float]:
        return significance.interval(self.tally(metric))

    def against(self, other: "Score", metric: str = "der") -> significance.Difference:
        """This system's figure less the other's, with a paired interval and p."""
        if self.signature != other.signature:
            raise DiacritizerError("A paired test needs two scores of the same gold text, counted the same way.")
        return significance.paired_test(self.tally(metric), other.tally(metric))

    @cached_property
    def alignment(self) -> Alignment:
        pair = self.pair
        lines = zip(pair.line_starts, np.split(pair.codes, pair.line_starts[1:]), strict=True)
        places = [start + spoken_places(line) for start, line in lines]
        gold, predicted = to_models(pair.codes, pair.gold), to_models(pair.codes, pair.predicted)
        return align([gold[line] for line in places], [predicted[line] for line in places])

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return find_mistakes(self.pair)

    def categories(self) -> dict[str, int]:
        """How many wrong words fall in each category."""
        counts = Counter(mistake.category for mistake in self.mistakes)
        return {category: counts[category] for category in CATEGORIES}

    def confusions(self) -> Indices:
        """Letters by gold label (rows) and predicted label (columns), in the order of `LABELS`."""
        cells = (self.pair.gold.astype(np.int64) * len(LABELS) + self.pair.predicted)[self.pair.letters]
        return np.bincount(cells, minlength=len(LABELS) ** 2).reshape(len(LABELS), -1)

    def as_dict(self) -> dict[str, Any]:
        """The correction rate and accuracy are None if a line is too long to align."""
        figures: dict[str, Any] = {metric: tally.percent for metric, tally in self._rates.items()}
        try:
            figures |= {metric: self.tally(metric).percent for metric in _HTK_METRICS}
        except TooLongToAlign:
            figures |= dict.fromkeys(_HTK_METRICS)
        return figures | {"signature": self.signature}

    def __repr__(self) -> str:
        return f"Score(der={self.der:.2f}, wer={self.wer:.2f}, signature={self.signature!r})"

    def _repr_html_(self) -> str:
        return display.score_html(self.as_dict(), self.pair)
