"""Constrained decoding: from a model's scores to each word's best whole readings, by beam search."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from diacritizer.modelspec.inputs import HISTORY, NO_LABEL, label_history
from diacritizer.runtime.constraints import Constraints
from diacritizer.runtime.model import ScoredLetters
from diacritizer.text.alphabet import BARE, LABEL_OF, LABELS, SUKUN, Flags, Floats, Labels, shifted
from diacritizer.text.labelsets import MEMBERS, WITH_TANWEEN, LabelSets, is_in

BEAM = 4
#: The start of a reading is dropped once it is this much less likely than the best start that is a letter shorter.
#: Most words then carry just one.
LEAST_ODDS = 0.001
_TANWEENS = is_in(np.arange(len(LABELS), dtype=np.uint8), WITH_TANWEEN)
_SUKUN = np.uint8(LABEL_OF[SUKUN])
#: If a model rules out every label that is allowed, the letter stays bare where it may.
_FLOORS = np.float32(1e-20) * (1 + (np.arange(len(LABELS)) == BARE)).astype(np.float32)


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
    allowed, goes_on = constraints.allowed[batch.places], ~np.append(opens_word[1:], True)
    letter = opens_word.nonzero()[0]  # (H,): the letter that each hypothesis labels next
    odds, parent = np.ones(len(letter), np.float32), np.arange(len(letter))  # (H,): against the best; the row extended
    history = np.full((len(letter), HISTORY), NO_LABEL, np.uint8)
    trail: list[tuple[np.ndarray, ...]] = []
    while len(letter):
        weights = batch.scores.probabilities(batch.steps[letter], history)  # (H, labels)
        if constraints.spelling_rules:
            weights = _restricted(weights, allowed[letter], history[:, 0] if trail else None)
        extended = (weights * odds[:, None]).ravel()
        cells = (extended >= LEAST_ODDS).nonzero()[0]
        # The bits of positive floats sort as the floats do, so one key orders by word and then by falling odds.
        letters = letter[cells // len(LABELS)]
        cells = cells[((letters << 32) - extended[cells].view(np.int32)).argsort(kind="stable")]
        best = letters.searchsorted(letters)
        rank = np.arange(len(cells)) - best
        kept = (rank < BEAM).nonzero()[0]
        odds = extended[cells[kept]] / extended[cells[best[kept]]]
        cells, letter, rank = cells[kept], letters[kept], rank[kept]
        source, label = np.divmod(cells, len(LABELS))
        unfinished = goes_on[letter]
        trail.append((letter, label, weights.take(cells), parent[source], rank + BEAM * unfinished))

        parent = unfinished.nonzero()[0]
        letter, odds, history = letter[parent] + 1, odds[parent], history.take(source[parent], axis=0)
        history[:, 1:] = history[:, :-1]
        history[:, 0] = label[parent]
    return _follow_back(trail, count, len(opens_word))


def _follow_back(trail: list[tuple[np.ndarray, ...]], count: int, letters: int) -> tuple[Labels, Floats]:
    labels, probabilities = np.zeros((count, letters), np.uint8), np.zeros((count, letters), np.float32)
    rows = ranks = np.zeros(0, np.int64)
    for letter, label, probability, parent, final_rank in reversed(trail):
        ending = (final_rank < count).nonzero()[0]
        rows, ranks = np.concatenate([rows, ending]), np.concatenate([ranks, final_rank[ending]])
        places = ranks, letter[rows]
        labels[places], probabilities[places] = label[rows], probability[rows]
        rows = parent[rows]
    return labels, probabilities


def _restricted(weights: Floats, allowed: LabelSets, previous: Labels | None) -> Floats:
    """(H, labels): the probabilities of the allowed labels, adding up to one. First letters have no `previous`."""
    weights = weights + _FLOORS
    if previous is None:
        # Sources put a sukun on some foreign names' first letter. It cannot stand, but no vowel should replace it.
        weights[:, BARE] += weights[:, _SUKUN] * ~is_in(_SUKUN, allowed)
    weights *= MEMBERS.take(allowed, axis=0)
    # A word has one tanween, but sources differ on whether it stands before a silent last letter or on it.
    if previous is not None and len(doubled := _TANWEENS[previous].nonzero()[0]):
        doubled = doubled[is_in(np.uint8(BARE), allowed[doubled])]
        weights[doubled, BARE] += (weights[doubled] * _TANWEENS).sum(axis=1)
        weights[doubled] *= ~_TANWEENS
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
