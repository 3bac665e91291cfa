"""Measure a network on dev text while it trains. A whole-word network is shown each word's true earlier labels."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from diacritizer.neural.batches import make_batch, plan_batches
from diacritizer.neural.examples import Examples
from diacritizer.neural.learner import Learner
from diacritizer.text.alphabet import LABELS, Floats


def dev_error(learner: Learner, examples: Examples) -> float:
    """The percentage of letters whose likeliest label is not among their targets."""
    right = [
        targets[np.arange(len(logits)), logits.argmax(axis=1)] for logits, targets in _counted_steps(learner, examples)
    ]
    return float(100 * (1 - np.concatenate(right).mean(dtype=float)))


def fit_temperature(learner: Learner, examples: Examples) -> float:
    """What to divide the logits by, so that probabilities match how often they come true."""
    logits, targets = map(np.concatenate, zip(*_counted_steps(learner, examples), strict=True))

    def loss(temperature: float) -> float:
        return np.mean(logsumexp(logits / temperature, axis=1) - logsumexp(logits / temperature, axis=1, b=targets))

    return round(float(minimize_scalar(loss, bounds=(0.5, 3), method="bounded", options={"xatol": 0.005}).x), 3)


def _counted_steps(learner: Learner, examples: Examples) -> Iterator[tuple[Floats, Floats]]:
    """The logits and targets (N, labels) of the letters whose label is known at least in part."""
    for lines in plan_batches(examples.lengths, np.arange(len(examples)), 16000, np.random.default_rng(0)):
        batch = make_batch(examples.take(lines), learner.network.settings)
        targets = batch["targets"][:, :, : len(LABELS)]
        counted = targets.min(axis=2) == 0
        logits = learner.logits(batch)[counted]
        if learner.network.settings.spelling:
            logits = np.logaddexp(*np.split(logits, 2, axis=1))
        yield logits, targets[counted]
