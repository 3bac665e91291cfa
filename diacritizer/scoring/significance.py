"""Bootstrap intervals and a paired permutation test, by resampling lines from a fixed seed."""

from dataclasses import dataclass

import numpy as np

from diacritizer.scoring.rates import Tally

RESAMPLES, SEED = 2000, 0
METHOD = f"95% bootstrap over lines, {RESAMPLES} resamples, seed {SEED}"
#: Past this many lines, those with equal counts are drawn together. The distribution is the same, and it is quicker.
_MANY_LINES = 10_000


@dataclass(frozen=True)
class Difference:
    """How two systems differ on one gold text.

    Attributes:
        points: The first system's rate less the second's, in percentage points.
        interval: The low and high ends of its 95% paired bootstrap interval.
        p_value: The two-sided chance of so large a difference between systems that are equally good.
    """

    points: float
    interval: tuple[float, float]
    p_value: float

    def __str__(self) -> str:
        return f"{self.points:+.2f} [{self.interval[0]:+.2f}, {self.interval[1]:+.2f}], p = {self.p_value:.4f}"


def interval(tally: Tally) -> tuple[float, float]:
    """The low and high ends of a rate's 95% bootstrap interval."""
    return middle_95(resampled_rates(tally)[:, 0])


def paired_test(first: Tally, second: Tally) -> Difference:
    """For two systems on one text. The two-sided p comes from swapping their lines at random."""
    rates = resampled_rates(first, second)
    gaps = (first.part - second.part)[(first.whole > 0) | (second.whole > 0)]  # (lines,)
    as_large = int(np.count_nonzero(np.abs(_swapped_sums(gaps)) >= abs(gaps.sum())))
    p_value = (as_large + 1) / (RESAMPLES + 1)
    return Difference(first.percent - second.percent, middle_95(rates[:, 0] - rates[:, 1]), p_value)


def resampled_rates(*tallies: Tally) -> np.ndarray:
    """(RESAMPLES, tallies), from the same draws for all. Lines with nothing to count are not drawn."""
    counts = np.stack([column for tally in tallies for column in (tally.part, tally.whole)])  # (2 * tallies, lines)
    counts = counts.compress(counts.any(axis=0), axis=1)
    lines, rng = counts.shape[1], np.random.default_rng(SEED)
    if lines > _MANY_LINES:
        distinct, copies = np.unique(counts, axis=1, return_counts=True)
        sums = np.array([distinct @ rng.multinomial(lines, copies / lines) for _ in range(RESAMPLES)])
    else:
        sums = np.array([counts.take(rng.integers(lines, size=lines), axis=1).sum(axis=1) for _ in range(RESAMPLES)])
    return 100 * sums[:, 0::2] / np.maximum(sums[:, 1::2], 1)


def _swapped_sums(gaps: np.ndarray) -> np.ndarray:
    """(RESAMPLES,): the sum of the lines' gaps, each given a random sign."""
    rng = np.random.default_rng(SEED)
    if len(gaps) > _MANY_LINES:
        distinct, copies = np.unique(gaps, return_counts=True)
        return np.array([distinct @ (2 * rng.binomial(copies, 0.5) - copies) for _ in range(RESAMPLES)])
    return np.array([gaps @ (2 * rng.integers(2, size=len(gaps)) - 1) for _ in range(RESAMPLES)])


def middle_95(values: np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
