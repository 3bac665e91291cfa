import numpy as np
import pytest

from diacritizer.scoring.rates import Tally
from diacritizer.scoring.significance import interval
from experiments.papers.uncertainty import agreed, all_of, over_seeds, rerun_interval

LINES, LETTERS = 100, 200


def seeds_of(rng, percent, difficulty, spread=0.3, count=5):
    rates = (percent + rng.normal(0, spread, (count, 1))) / 100 * difficulty
    return [Tally(errors, np.full(LINES, LETTERS)) for errors in rng.binomial(LETTERS, rates)]


def test_one_seed_has_the_interval_of_its_text():
    (tally,) = seeds_of(np.random.default_rng(0), 6, np.ones(LINES), count=1)
    assert over_seeds([tally]).interval == pytest.approx(interval(tally))


def test_a_lead_that_only_some_seeds_show_is_not_significant():
    gru = [Tally(np.full(LINES, errors), np.full(LINES, LETTERS)) for errors in (14, 11, 13, 10, 14)]
    lstm = [Tally(np.full(LINES, 12), np.full(LINES, LETTERS))] * 5
    assert over_seeds(gru[:1], lstm[:1]).p_value < 0.01
    gap = over_seeds(gru, lstm)
    # Every line is alike, so this is Student's paired t-test.
    assert (gap.points, *gap.interval, gap.p_value) == pytest.approx((0.2, -0.928, 1.328, 0.648), abs=0.01)


def test_the_interval_covers_the_true_gap_on_new_text_and_seeds():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(60):
        difficulty = rng.uniform(0.5, 1.5, LINES)
        low, high = over_seeds(seeds_of(rng, 6.2, difficulty), seeds_of(rng, 6, difficulty)).interval
        covered += low < 0.2 < high
    assert covered >= 54


@pytest.mark.parametrize("rounds", [1, 2])
def test_the_interval_covers_a_rerun_95_times_in_100(rounds):
    runs = np.random.default_rng(0).normal(20, 2, (1000, 3, 4))
    ends = np.array([rerun_interval(run[0].tolist(), run[:rounds].ravel().tolist()) for run in runs])
    reruns = runs[:, 2].mean(axis=1)
    assert 0.93 < np.mean((ends[:, 0] < reruns) & (reruns < ends[:, 1])) < 0.97


def test_verdicts_combine():
    assert all_of(["held", "undecided"]) == "undecided" and all_of(["undecided", "did not hold"]) == "did not hold"
    assert agreed(["held", "held"]) == "held" and agreed(["held", "did not hold"]) == "undecided"
