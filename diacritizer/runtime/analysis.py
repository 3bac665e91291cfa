"""A marked text with each word's place, confidence and next-best readings."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from diacritizer.display import html
from diacritizer.runtime.reading import Reading
from diacritizer.text.alphabet import from_codes, is_letter, run_ends, run_starts

ALTERNATIVES = 3
#: A reading less likely than this is not worth listing.
LEAST_LIKELY = 0.001
#: In HTML, letters less sure than this are picked out.
DOUBTFUL = 0.9


@dataclass(frozen=True)
class Alternative:
    marked: str
    confidence: float


@dataclass(frozen=True)
class Word:
    #: The word is `text[start:end]` of the input.
    start: int
    end: int
    marked: str
    #: The product of its letters' probabilities.
    confidence: float
    letter_confidence: list[float]
    #: The likeliest readings that differ in one letter.
    alternatives: list[Alternative]


@dataclass(frozen=True)
class Analysis:
    text: str
    marked: str
    words: list[Word] = field(repr=False)
    #: The span in `marked` of each doubtful letter with its marks, and its probability.
    doubts: list[tuple[int, int, float]] = field(repr=False)

    def __str__(self) -> str:
        return self.marked

    def _repr_html_(self) -> str:
        spans = [(start, end, f"{probability:.0%} sure") for start, end, probability in self.doubts]
        return html.paragraph(html.highlighted(self.marked, spans, html.DOUBTFUL))


def join_analyses(parts: Iterable[Analysis]) -> Analysis:
    texts, marked, words, doubts = [], [], [], []
    offset = marked_offset = 0
    for part in parts:
        texts.append(part.text)
        marked.append(part.marked)
        words += [replace(word, start=word.start + offset, end=word.end + offset) for word in part.words]
        doubts += [(start + marked_offset, end + marked_offset, sure) for start, end, sure in part.doubts]
        offset, marked_offset = offset + len(part.text), marked_offset + len(part.marked)
    return Analysis("".join(texts), "".join(marked), words, doubts)


def analyse(reading: Reading) -> Analysis:
    normalized, piece, labels = reading.normalized, reading.piece, reading.labels
    codes, moved = reading.write(labels)
    marked = from_codes(codes)
    letters = is_letter(normalized.codes) & (normalized.origin >= piece.start) & (normalized.origin < piece.end)
    starts, ends = normalized.origin - piece.start, np.minimum(normalized.mark_place, piece.end) - piece.start
    sure = reading.probabilities[np.arange(len(labels)), labels].astype(float)
    odds = reading.probabilities / sure[:, None].clip(1e-20)
    odds[np.arange(len(labels)), labels] = 0

    firsts, lasts = np.flatnonzero(run_starts(letters)), np.flatnonzero(run_ends(letters))
    confidences = np.multiply.reduceat(np.where(letters, sure, 1), firsts)
    spans = np.stack([starts[firsts], ends[lasts]], axis=1)
    readings = [
        {marked[start:end]: sure}
        for (start, end), sure in zip(moved[spans].tolist(), confidences.tolist(), strict=True)
    ]

    # Each round makes the next-best change in every word at once.
    places, others = np.nonzero(letters[:, None] & (odds >= LEAST_LIKELY))
    word_of = np.searchsorted(firsts, places, side="right") - 1
    chances = confidences[word_of] * odds[places, others]
    order = np.lexsort((-chances, word_of))
    rank = np.arange(len(order)) - np.searchsorted(word_of[order], word_of[order])
    for round_ in range(ALTERNATIVES):
        changes = order[(rank == round_) & (chances[order] >= LEAST_LIKELY)]
        changed = labels.copy()
        changed[places[changes]] = others[changes]
        other_codes, other_moved = reading.write(changed)
        other = from_codes(other_codes)
        for word, (start, end), chance in zip(
            word_of[changes], other_moved[spans[word_of[changes]]], chances[changes].tolist(), strict=True
        ):
            readings[word].setdefault(other[start:end], chance)

    words, rounded = [], sure.round(4).tolist()
    for (start, end), first, last, found in zip(spans.tolist(), firsts.tolist(), lasts.tolist(), readings, strict=True):
        best, *others_ = (Alternative(text, round(chance, 4)) for text, chance in found.items())
        words.append(Word(start, end, best.marked, best.confidence, rounded[first : last + 1], others_))
    doubtful = np.flatnonzero(letters & normalized.writable & (sure < DOUBTFUL))
    doubts = list(
        zip(moved[starts[doubtful]].tolist(), moved[ends[doubtful]].tolist(), sure[doubtful].tolist(), strict=True)
    )
    return Analysis(piece.text[piece.start : piece.end], marked, words, doubts)
