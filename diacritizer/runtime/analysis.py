"""A diacritized text with each word's place, confidence and next-best readings."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

import numpy as np

from diacritizer.display import html
from diacritizer.documents.stretch import Stretch
from diacritizer.runtime.pipeline import Prediction
from diacritizer.text.alphabet import Indices, is_letter, run_ends, run_starts
from diacritizer.text.edits import Edits

#: In HTML, letters less sure than this are picked out.
DOUBTFUL = 0.9
_DECIMALS = 4
_MARKED = attrgetter("marked")


@dataclass(frozen=True)
class Alternative:
    """Another reading of a word, and its probability."""

    marked: str
    confidence: float


@dataclass(frozen=True)
class Word:
    """One word of an analysis.

    Attributes:
        start, end: the word is `text[start:end]` of the input.
        marked: the word with its diacritics.
        confidence: the probability that the whole word is right: the product of `letter_confidence`.
        letter_confidence: each letter's probability, given the diacritics before it in the word.
        alternatives: the next-best whole readings, the likeliest first.
    """

    start: int
    end: int
    marked: str
    confidence: float
    letter_confidence: list[float]
    alternatives: list[Alternative]

    def moved(self, by: int) -> "Word":
        """The same word, further on in a longer text."""
        return Word(
            self.start + by, self.end + by, self.marked, self.confidence, self.letter_confidence, self.alternatives
        )

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"alternatives": [dict(vars(other)) for other in self.alternatives]}


@dataclass(frozen=True)
class Analysis:
    """What `Diacritizer.analyze` returns.

    Attributes:
        text: the input.
        marked: the input with its diacritics.
        words: its Arabic words in order. Their spans never overlap.
    """

    text: str
    marked: str
    words: list[Word] = field(repr=False)
    #: The span in `marked` of each doubtful letter with its diacritics, and its probability.
    doubts: list[tuple[int, int, float]] = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        """The text, the diacritized text and the words as plain values, ready for `json.dumps`."""
        return {"text": self.text, "marked": self.marked, "words": [word.as_dict() for word in self.words]}

    def __str__(self) -> str:
        return self.marked

    def _repr_html_(self) -> str:
        spans = [(start, end, f"{probability:.0%} sure") for start, end, probability in self.doubts]
        return html.paragraph(html.highlighted(self.marked, spans, html.DOUBTFUL))


@dataclass(frozen=True)
class Findings:
    """An analysis that is not yet written out. Every offset is into the text as it was given."""

    edits: Edits
    words: list[Word] = field(default_factory=list)
    #: The span of each doubtful letter, and its probability.
    doubts: list[tuple[int, int, float]] = field(default_factory=list)

    @classmethod
    def join(cls, parts: Sequence[tuple["Findings", int]]) -> "Findings":
        """The findings of several texts, each given with its text's length, as those of one."""
        if len(parts) < 2:
            return parts[0][0] if parts else cls(Edits())
        offsets, inserted, removed, words, doubts, at = [], [], [], [], [], 0
        for part, length in parts:
            offsets.append(part.edits.offsets + at)
            inserted.append(part.edits.inserted)
            removed.append(part.edits.removed + at)
            words += [word.moved(at) for word in part.words] if at else part.words
            doubts += [(start + at, end + at, sure) for start, end, sure in part.doubts]
            at += length
        return cls(Edits(np.concatenate(offsets), np.concatenate(inserted), np.concatenate(removed)), words, doubts)

    def within(self, start: int, end: int) -> "Findings":
        """Those that begin in `text[start:end]`, counted from `start`."""
        words = self.words[slice(*(bisect_left(self.words, place, key=attrgetter("start")) for place in (start, end)))]
        doubts = self.doubts[bisect_left(self.doubts, (start,)) : bisect_left(self.doubts, (end,))]
        if start:
            words = [word.moved(-start) for word in words]
            doubts = [(first - start, last - start, sure) for first, last, sure in doubts]
        return Findings(self.edits.within(start, end), words, doubts)

    def to_source(self, stretch: Stretch) -> "Findings":
        """Carry the findings of a stretch's prose to its source. A word's readings stay as a reader sees them."""
        spans = stretch.source_spans([(word.start, word.end) for word in self.words])
        words = [
            word if span == (word.start, word.end) else replace(word, start=span[0], end=span[1])
            for word, span in zip(self.words, spans, strict=True)
        ]
        spans = stretch.source_spans([doubt[:2] for doubt in self.doubts])
        doubts = [(*span, doubt[2]) for span, doubt in zip(spans, self.doubts, strict=True)]
        return Findings(stretch.to_source(self.edits), sorted(words, key=attrgetter("start")), sorted(doubts))

    def analysis(self, text: str) -> Analysis:
        spans = self.edits.moved(np.array([doubt[:2] for doubt in self.doubts], np.int64).reshape(-1, 2)).tolist()
        doubts = [(start, end, doubt[2]) for (start, end), doubt in zip(spans, self.doubts, strict=True)]
        return Analysis(text, self.edits.apply(text), self.words, doubts)


def join_analyses(parts: Iterable[Analysis]) -> Analysis:
    texts, marked, words, doubts = [], [], [], []
    offset = marked_offset = 0
    for part in parts:
        texts.append(part.text)
        marked.append(part.marked)
        words += [word.moved(offset) for word in part.words] if offset else part.words
        doubts += [(start + marked_offset, end + marked_offset, sure) for start, end, sure in part.doubts]
        offset, marked_offset = offset + len(part.text), marked_offset + len(part.marked)
    return Analysis("".join(texts), "".join(marked), words, doubts)


def analyse(prediction: Prediction) -> Analysis:
    """Offsets are into the prediction's prose. A word has at most one alternative fewer than it has readings."""
    return find_words(prediction).analysis(prediction.prose)


def find_words(prediction: Prediction) -> Findings:
    text, probabilities = prediction.text, prediction.readings.probabilities.astype(float)
    # A ligature that stands for a whole phrase, such as ﷺ, takes no diacritics and is no word.
    letters = is_letter(text.codes) & ~text.in_phrase
    firsts, lasts = np.flatnonzero(run_starts(letters)), np.flatnonzero(run_ends(letters))
    starts, ends = text.origin[firsts], text.mark_place[lasts]
    confidences = np.multiply.reduceat(np.where(letters, probabilities, 1), firsts, axis=1)  # (readings, words)

    edits = prediction.edits()
    marked = edits.apply(prediction.prose)
    sure, rounded = probabilities[0], probabilities[0].round(_DECIMALS).tolist()
    columns = starts, ends, edits.moved(starts), edits.moved(ends), confidences[0].round(_DECIMALS), firsts, lasts + 1
    words = [
        Word(start, end, marked[marked_start:marked_end], confidence, rounded[first:stop], [])
        for start, end, marked_start, marked_end, confidence, first, stop in _rows(*columns)
    ]
    for rank in range(1, len(confidences)):
        _add_alternatives(words, prediction, rank, confidences[rank], starts, ends)

    doubtful = np.flatnonzero(letters & text.writable & (sure < DOUBTFUL))
    return Findings(edits, words, list(_rows(text.origin[doubtful], text.mark_place[doubtful], sure[doubtful])))


def _add_alternatives(
    words: list[Word], prediction: Prediction, rank: int, confidences: np.ndarray, starts: Indices, ends: Indices
) -> None:
    """Under a style such as `pausal`, two readings may be written alike. Only the likelier is listed."""
    numbers = np.flatnonzero(confidences)
    edits = prediction.edits(rank)
    marked, spans = edits.apply(prediction.prose), map(edits.moved, (starts[numbers], ends[numbers]))
    for number, start, end, confidence in _rows(numbers, *spans, confidences[numbers].round(_DECIMALS)):
        word, reading = words[number], marked[start:end]
        if reading != word.marked and reading not in map(_MARKED, word.alternatives):
            word.alternatives.append(Alternative(reading, confidence))


def _rows(*columns: np.ndarray) -> Iterable[tuple]:
    return zip(*(column.tolist() for column in columns), strict=True)
