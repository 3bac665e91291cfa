"""Embedded Baum-Welch training: each sentence's models are chained, and all are re-estimated at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.hmm.features import FEATURES, Sentence
from diacritizer.hmm.models import Array, ModelSet, Recogniser
from diacritizer.schema import at_least, between
from diacritizer.text.khorsheed import MODEL_NAMES

#: No symbol is impossible in any state, so that every sentence can be decoded.
EMISSION_FLOOR = 1e-5


@dataclass(frozen=True)
class HmmSettings:
    states: int = between(1, 20, 1)
    iterations: int = between(1, 10_000, 3)
    network: Literal["bigram", "flat"] = "bigram"
    #: Train on this many short clauses, as Khorsheed did; 0 for the training text as it is.
    sentences: int = at_least(0, 0)


def train_hmm(sentences: Sequence[Sentence], settings: HmmSettings, seed: int) -> tuple[Recogniser, list[float]]:
    """Train from a flat start. Returns the recogniser, and the mean log likelihood before each iteration."""
    models, curve = flat_start(len(MODEL_NAMES), settings.states, FEATURES, seed), []
    observations = sum(len(symbols) for symbols, _ in sentences)
    for _ in range(settings.iterations):
        models, likelihood = reestimate(models, sentences)
        curve.append(likelihood / observations)
    return Recogniser(models, bigram(sentences if settings.network == "bigram" else [], len(MODEL_NAMES))), curve


def flat_start(count: int, states: int, symbols: int, seed: int) -> ModelSet:
    """Left to right with skips: a model often has only one character to emit, whatever its states."""
    transitions = np.triu(np.ones((states + 2, states + 2)))
    transitions[0, [0, -1]] = transitions[-1] = 0
    # Without a little noise, a model's states would all learn the same emissions.
    emissions = np.random.default_rng(seed).uniform(0.9, 1.1, (count, states, symbols))
    return ModelSet(_normalised(np.tile(transitions, (count, 1, 1))), _normalised(emissions))


def bigram(sentences: Sequence[Sentence], count: int) -> Array:
    """(M + 1, M + 1): the probability that one of `count` models follows another, with add-one smoothing."""
    counts = np.ones((count + 1, count + 1))
    chain = np.concatenate([[count], *(np.append(labels, count) for _, labels in sentences)])
    np.add.at(counts, (chain[:-1], chain[1:]), 1)
    return _normalised(counts)


def reestimate(models: ModelSet, sentences: Sequence[Sentence]) -> tuple[ModelSet, float]:
    """One iteration, and the sentences' log likelihood before it. A model that is never used stays as it was."""
    counts, likelihood = expected_counts(models, sentences)
    transitions = np.where(counts.transitions.any(axis=2, keepdims=True), counts.transitions, models.transitions)
    emissions = np.where(counts.emissions.any(axis=2, keepdims=True), counts.emissions, models.emissions)
    return ModelSet(
        _normalised(transitions), _normalised(np.maximum(_normalised(emissions), EMISSION_FLOOR))
    ), likelihood


def expected_counts(models: ModelSet, sentences: Sequence[Sentence]) -> tuple[ModelSet, float]:
    """The E step: how often each transition and emission is expected to be used, and the log likelihood."""
    counts = ModelSet(np.zeros_like(models.transitions), np.zeros_like(models.emissions))
    by_shape = defaultdict(list)
    for symbols, labels in sentences:
        if not 0 < len(labels) <= len(symbols):
            raise DiacritizerError(
                f"A sentence has {len(labels)} labels for {len(symbols)} observations; each label needs one."
            )
        by_shape[len(symbols), len(labels)].append((symbols, labels))
    return counts, sum(_forward_backward(models, group, counts) for group in by_shape.values())


def _forward_backward(models: ModelSet, sentences: list[Sentence], counts: ModelSet) -> float:
    """Add to `counts` for N sentences of T observations and L labels, and return their log likelihood.

    At time t a path is in label t - d, where d counts the steps at which it stayed in the same model.
    So d takes only D = T - L + 1 values.
    """
    symbols, labels = map(np.array, zip(*sentences, strict=True))
    (N, T), L = symbols.shape, labels.shape[1]
    label_at = np.arange(T)[:, None] - np.arange(T - L + 1)  # (T, D)
    model = labels[:, label_at.clip(0, L - 1)].transpose(1, 0, 2)  # (T, N, D)
    symbol = np.broadcast_to(symbols.T[:, :, None], model.shape)
    emitted = models.emissions[model, :, symbol] * ((label_at >= 0) & (label_at < L))[:, None, :, None]  # (T, N, D, S)
    entry, exit_ = models.entry[model], models.exit[model]  # (T, N, D, S)

    alpha, scales = np.zeros_like(emitted), np.zeros((T, N, 1, 1))
    alpha[0, :, 0] = entry[0, :, 0]
    for t in range(T):
        if t:
            alpha[t] = (alpha[t - 1] * exit_[t - 1]).sum(axis=2, keepdims=True) * entry[t]
            alpha[t, :, 1:] += np.einsum("nds,ndst->ndt", alpha[t - 1, :, :-1], models.within[model[t, :, 1:]])
        alpha[t] *= emitted[t]
        scales[t] = alpha[t].sum(axis=(1, 2), keepdims=True)
        alpha[t] /= scales[t]
    finish = (alpha[-1, :, -1] * exit_[-1, :, -1]).sum(axis=1)  # (N,)

    beta, entered, left = np.zeros_like(alpha), np.zeros_like(alpha), np.zeros_like(alpha)
    beta[-1, :, -1] = exit_[-1, :, -1] / finish[:, None]
    left[-1] = alpha[-1] * beta[-1]
    for t in reversed(range(1, T)):
        ahead = emitted[t] * beta[t] / scales[t]
        beta[t - 1] = exit_[t - 1] * (entry[t] * ahead).sum(axis=2, keepdims=True)
        left[t - 1] = alpha[t - 1] * beta[t - 1]
        entered[t] = (alpha[t - 1] * exit_[t - 1]).sum(axis=2, keepdims=True) * entry[t] * ahead
        stay = models.within[model[t, :, 1:]] * ahead[:, 1:, None, :]  # (N, D - 1, S, S)
        beta[t - 1, :, :-1] += stay.sum(axis=3)
        np.add.at(counts.within, model[t, :, 1:], alpha[t - 1, :, :-1, :, None] * stay)
    entered[0] = alpha[0] * beta[0]
    np.add.at(counts.entry, model, entered)
    np.add.at(counts.exit, model, left)
    np.add.at(counts.emissions.transpose(0, 2, 1), (model, symbol), alpha * beta)
    return float(np.log(scales).sum() + np.log(finish).sum())


def _normalised(counts: Array) -> Array:
    totals = counts.sum(axis=-1, keepdims=True)
    return counts / np.where(totals > 0, totals, 1)
