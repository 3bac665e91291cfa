"""Intervals and a paired test, by resampling lines from a fixed seed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from diacritizer.scoring.rates import Tally

RESAMPLES, SEED = 2000, 0
METHOD = f"95% bootstrap over lines, {RESAMPLES} resamples, seed {SEED}"


@dataclass(frozen=True)
class Difference:
    """The first system's rate less the second's, in points."""

    points: float
    interval: tuple[float, float]
    p_value: float

    def __str__(self) -> str:
        return f"{self.points:+.2f} [{self.interval[0]:+.2f}, {self.interval[1]:+.2f}], p = {self.p_value:.4f}"


def interval(tally: Tally) -> tuple[float, float]:
    rates = [
        100 * tally.part[lines].sum() / max(tally.whole[lines].sum(), 1)
        for lines in _draws(len(tally.part), len(tally.part))
    ]
    low, high = np.percentile(rates, [2.5, 97.5])
    return float(low), float(high)


def paired_test(first: Tally, second: Tally) -> Difference:
    """For two systems on one text. The two-sided p comes from swapping their lines at random."""
    difference = Tally(first.part - second.part, first.whole)
    swapped = np.array([difference.part @ (2 * swaps - 1) for swaps in _draws(2, len(first.part))])
    as_large = np.count_nonzero(np.abs(swapped) >= abs(difference.part.sum()))
    return Difference(difference.percent, interval(difference), (as_large + 1) / (RESAMPLES + 1))


def _draws(below: int, count: int) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(SEED)
    return (rng.integers(below, size=count) for _ in range(RESAMPLES))
