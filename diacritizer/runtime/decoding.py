"""Constrained decoding: from a model's scores to each word's best whole readings, by beam search."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from diacritizer.modelspec.inputs import HISTORY, NO_LABEL, label_history
from diacritizer.runtime.constraints import Constraints
from diacritizer.runtime.model import ScoredLetters
from diacritizer.text.alphabet import BARE, LABEL_OF, LABELS, SUKUN, Flags, Floats, Indices, Labels, shifted
from diacritizer.text.labelsets import WITH_TANWEEN, LabelSets, is_in

BEAM = 4
#: The start of a reading is dropped once it is this much less likely than the best. Most words then carry just one.
LEAST_ODDS = 0.001
_TANWEENS = is_in(np.arange(len(LABELS), dtype=np.uint8), WITH_TANWEEN)
_AFTER_TANWEEN = np.append(_TANWEENS, [False, False])  # a history also has "unknown" and "none"
_LABEL_BITS = (1 << np.arange(len(LABELS), dtype=np.uint16))[:, None]


@dataclass(frozen=True)
class Readings:
    """Row r holds every word's r-th best reading. Each array is (readings, characters of the normalized text)."""

    labels: Labels
    #: Each label's probability, given the labels before it in its word. It is 0 where a word has no r-th reading.
    probabilities: Floats
    #: The letters that stand for another in that reading.
    misspelt: Flags


def decode(
    batches: Iterable[ScoredLetters], constraints: Constraints, count: int = 1, suspects: Flags | None = None
) -> Readings:
    """Each word's `count` best readings. The model is also asked whether each of the `suspects` is misspelt."""
    shape = (count, len(constraints.allowed))
    readings = Readings(np.zeros(shape, np.uint8), np.zeros(shape, np.float32), np.zeros(shape, bool))
    for batch in batches:
        opens_word = batch.places != shifted(batch.places, -1) + 1
        opens_word[0] = True
        labels, probabilities = _search(batch, opens_word, constraints, count)
        readings.labels[:, batch.places], readings.probabilities[:, batch.places] = labels, probabilities
        if suspects is None:
            continue
        for rank in range(count):
            asked = np.flatnonzero(suspects[batch.places] & (probabilities[rank] > 0))
            chances = batch.scores.misspelling(batch.steps[asked], label_history(labels[rank], opens_word)[asked])
            readings.misspelt[rank, batch.places[asked]] = chances[np.arange(len(asked)), labels[rank, asked]] > 0.5
    return readings


def _search(batch: ScoredLetters, opens_word: Flags, constraints: Constraints, count: int) -> tuple[Labels, Floats]:
    """All words advance together, a letter at a time. The H hypotheses stay sorted by word, then by rank."""
    allowed, closes_word = constraints.allowed[batch.places], np.append(opens_word[1:], True)
    letter = np.flatnonzero(opens_word)  # (H,): the letter that each hypothesis labels next
    odds, parent = np.ones(len(letter)), np.arange(len(letter))  # (H,): against the word's best; the row it extends
    history = np.full((len(letter), HISTORY), NO_LABEL, np.uint8)
    trail: list[tuple[np.ndarray, ...]] = []
    while len(letter):
        weights = batch.scores.probabilities(batch.steps[letter], history).T.astype(
            np.float64, order="C"
        )  # (labels, H)
        if constraints.spelling_rules:
            weights = _restricted(weights, allowed[letter], history[:, 0])
        extended = weights * odds
        firsts = _group_starts(letter)
        extended /= np.repeat(np.maximum.reduceat(extended.max(axis=0), firsts), np.diff(firsts, append=len(letter)))

        label, source = np.nonzero(extended >= LEAST_ODDS)
        odds = extended[label, source]
        order = np.lexsort((-odds, letter[source]))
        rank = _rank_in_group(letter[source[order]])
        order, rank = order[rank < BEAM], rank[rank < BEAM]
        label, source, odds = label[order], source[order], odds[order]
        letter = letter[source]
        finished = closes_word[letter]
        trail.append((letter, label, weights[label, source], parent[source], np.where(finished, rank, BEAM)))

        parent = np.flatnonzero(~finished)
        letter, odds, earlier = letter[parent] + 1, odds[parent], history[source[parent], :-1]
        history = np.concatenate([label[parent, None].astype(np.uint8), earlier], axis=1)
    return _follow_back(trail, count, len(opens_word))


def _follow_back(trail: list[tuple[np.ndarray, ...]], count: int, letters: int) -> tuple[Labels, Floats]:
    labels, probabilities = np.zeros((count, letters), np.uint8), np.zeros((count, letters), np.float32)
    rows = ranks = np.zeros(0, np.int64)
    for letter, label, probability, parent, final_rank in reversed(trail):
        ending = np.flatnonzero(final_rank < count)
        rows, ranks = np.concatenate([rows, ending]), np.concatenate([ranks, final_rank[ending]])
        labels[ranks, letter[rows]], probabilities[ranks, letter[rows]] = label[rows], probability[rows]
        rows = parent[rows]
    return labels, probabilities


def _restricted(weights: NDArray[np.float64], allowed: LabelSets, previous: Labels) -> NDArray[np.float64]:
    """(labels, H): the probabilities of the allowed labels, adding up to one."""
    weights += 1e-20
    weights[BARE] += 1e-20
    # Sources put a sukun on the first letter of some foreign names. It cannot stand, but no vowel should replace it.
    weights[BARE] += weights[LABEL_OF[SUKUN]] * ((previous == NO_LABEL) & (allowed & _LABEL_BITS[LABEL_OF[SUKUN]] == 0))
    weights *= (allowed & _LABEL_BITS) != 0
    # A word has one tanween, but sources differ on whether it stands before a silent last letter or on it.
    if (doubled := np.flatnonzero(_AFTER_TANWEEN[previous] & (allowed & _LABEL_BITS[BARE] != 0))).size:
        weights[BARE, doubled] += weights[:, doubled][_TANWEENS].sum(axis=0)
        weights[:, doubled] *= ~_TANWEENS[:, None]
    weights /= weights.sum(axis=0)
    return weights


def _group_starts(groups: Indices) -> Indices:
    return np.flatnonzero(np.concatenate([[True], groups[1:] != groups[:-1]]))


def _rank_in_group(groups: Indices) -> Indices:
    return np.arange(len(groups)) - np.searchsorted(groups, groups)
