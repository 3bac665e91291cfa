"""A set of small HMMs, and the network that joins them into one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from diacritizer.text.alphabet import Indices

Array = NDArray[np.float64]
SENTENCES_AT_ONCE = 64


def are_distributions(table: Array) -> bool:
    """Whether each row along the last axis holds probabilities that sum to 1, give or take a file's rounding."""
    return bool(((table >= 0) & (table <= 1)).all() and np.allclose(table.sum(axis=-1), 1, atol=0.01))


@dataclass(frozen=True)
class ModelSet:
    """M models of S emitting states each, over F symbols. As in HTK, each has a silent first and last state."""

    transitions: Array  # (M, S + 2, S + 2)
    emissions: Array  # (M, S, F)

    @property
    def entry(self) -> Array:
        """(M, S): the probability of entering a model at each state."""
        return self.transitions[:, 0, 1:-1]

    @property
    def within(self) -> Array:
        """(M, S, S): of moving from one of its states to another."""
        return self.transitions[:, 1:-1, 1:-1]

    @property
    def exit(self) -> Array:
        """(M, S): of leaving it from each state."""
        return self.transitions[:, 1:-1, -1]


@dataclass(frozen=True)
class Recogniser:
    """The models in a bigram network. Its last row is a sentence's start, and its last column the end."""

    models: ModelSet
    bigram: Array  # (M + 1, M + 1)

    @cached_property
    def joined(self) -> tuple[Array, Array, Array, Array]:
        """The network as one HMM of Q = M * S states: start (Q,), transitions (Q, Q), end (Q,), emissions (Q, F)."""
        models, count = self.models, self.models.entry.size
        moves = np.einsum("as,ab,bt->asbt", models.exit, self.bigram[:-1, :-1], models.entry)  # (M, S, M, S)
        moves += np.einsum("ast,ab->asbt", models.within, np.eye(len(models.entry)))
        start, end = self.bigram[-1, :-1, None] * models.entry, models.exit * self.bigram[:-1, -1:]
        return start.ravel(), moves.reshape(count, count), end.ravel(), models.emissions.reshape(count, -1)

    @cached_property
    def _logs(self) -> list[Array]:
        with np.errstate(divide="ignore"):
            return [np.log(part) for part in self.joined]

    def viterbi(self, symbols: Indices) -> Indices:
        """(T,): the model that each observation falls in, on the likeliest path through the states."""
        _, moves, end, _ = self._logs
        best = self._best_so_far(symbols)
        path = [np.argmax(best[-1] + end)]
        for scores in best[-2::-1]:
            path.append(np.argmax(scores + moves[:, path[-1]]))
        return np.array(path[::-1]) // self.models.entry.shape[1]

    def best_path_shares(self, *sentences: Indices) -> Array:
        """(T, M), for the sentences end to end: how likely each model is at each step.

        A model's value is the probability of the best path through it, scaled so that each row sums to 1.
        The largest in a row is the model that Viterbi chooses.
        """
        _, moves, end, emissions = self._logs
        best, emitted = self._best_so_far(*sentences), emissions.T[np.concatenate(sentences)]
        for _, lasts, steps in _batches(sentences):
            ahead = np.tile(end, (len(lasts), 1))  # (sentences, Q): the best log probability from here to the end
            for t, running in enumerate(steps):
                rows, ahead = lasts[:running] - t, ahead[:running]
                best[rows] += ahead
                ahead = (moves + emitted[rows, None] + ahead[:, None]).max(axis=2)
        scores = best.reshape(len(best), *self.models.entry.shape).max(axis=2)  # (T, M)
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        return shares / shares.sum(axis=1, keepdims=True)

    def _best_so_far(self, *sentences: Indices) -> Array:
        """(T, Q): the log probability of the best path that reaches each state at each step."""
        start, moves, _, emissions = self._logs
        best = emissions.T[np.concatenate(sentences)]  # (T, Q)
        for firsts, _, steps in _batches(sentences):
            best[firsts] += start
            for t, running in enumerate(steps[1:], 1):
                rows = firsts[:running] + t
                best[rows] += (best[rows - 1, :, None] + moves).max(axis=1)
        return best


def _batches(sentences: Sequence[Indices]) -> Iterator[tuple[Indices, Indices, list[int]]]:
    """Batches of sentences, longest first: each one's first and last row, and how many still run at each step."""
    lengths = np.array([len(symbols) for symbols in sentences])
    ends, order = np.cumsum(lengths), np.argsort(-lengths)
    for group in np.split(order, range(SENTENCES_AT_ONCE, len(order), SENTENCES_AT_ONCE)):
        running = np.searchsorted(-lengths[group], -np.arange(lengths[group[0]]))
        yield ends[group] - lengths[group], ends[group] - 1, running.tolist()
