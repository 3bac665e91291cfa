"""Intervals that cover what another run would change, and the verdicts that follow from them."""

import math
import statistics
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import stats

from diacritizer.scoring.rates import Tally
from diacritizer.scoring.significance import RESAMPLES, SEED, Difference, middle_95, resampled_rates

Interval = Sequence[float]
HELD, FAILED, UNDECIDED = "held", "did not hold", "undecided"


def over_seeds(first: Sequence[Tally], second: Sequence[Tally] = ()) -> Difference:
    """A rate's mean over seeds, less that of `second`, whose tallies are of the same seeds and text.

    Each draw adds two errors: the text's, by resampling lines, and the seeds', from Student's t.
    """
    seeds, tallies = len(first), [*first, *second]
    signs = np.repeat([1, -1], [seeds, len(second)])
    by_seed = (signs * [tally.percent for tally in tallies]).reshape(-1, seeds).sum(axis=0)
    draws = resampled_rates(*tallies) @ signs / seeds
    if seeds > 1:
        quantiles = stats.t.ppf((np.arange(RESAMPLES) + 0.5) / RESAMPLES, seeds - 1)
        draws += stats.sem(by_seed) * np.random.default_rng(SEED).permutation(quantiles)
    beyond_zero = int(min((draws <= 0).sum(), (draws >= 0).sum()))
    return Difference(float(by_seed.mean()), middle_95(draws), min(1, 2 * (beyond_zero + 1) / (RESAMPLES + 1)))


def rerun_interval(values: Sequence[float], alike: Sequence[float] = ()) -> tuple[float, float]:
    """Where the mean of as many new measurements will fall, 95 times in 100.

    A few values tell their spread poorly, so it is taken from `alike`, if that gives all the values of their kind.

    >>> [round(end, 1) for end in rerun_interval([19, 20, 21])]
    [16.5, 23.5]
    """
    alike = alike or values
    margin = stats.t.ppf(0.975, len(alike) - 1) * statistics.stdev(alike) * math.sqrt(2 / len(values))
    return float(statistics.mean(values) - margin), float(statistics.mean(values) + margin)


def verdict(interval: Interval, low: float = -math.inf, high: float = math.inf) -> str:
    """On the claim that a figure lies between `low` and `high`.

    >>> [verdict(interval, low=0) for interval in [(1, 2), (-1, 2), (-2, -1)]]
    ['held', 'undecided', 'did not hold']
    """
    if low < interval[0] and interval[1] < high:
        return HELD
    return FAILED if interval[1] <= low or high <= interval[0] else UNDECIDED


def all_of(verdicts: Iterable[str]) -> str:
    """On a claim that is made of several."""
    return min(verdicts, key=[FAILED, UNDECIDED, HELD].index)


def agreed(verdicts: Iterable[str]) -> str:
    """On a claim that was tested several times."""
    first, *others = set(verdicts)
    return UNDECIDED if others else first
