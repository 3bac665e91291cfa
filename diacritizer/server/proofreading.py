"""Passages as a proofreader needs them: in parts that are quick to read again, with each word's best readings."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Protocol

import numpy as np

from diacritizer.documents.markup import hide_markup
from diacritizer.errors import DiacritizerError
from diacritizer.runtime.analysis import Alternative, Word, analyse
from diacritizer.runtime.decoding import BEAM
from diacritizer.runtime.model import Model
from diacritizer.runtime.options import Options
from diacritizer.runtime.pipeline import Prediction, predict
from diacritizer.text.alphabet import SPACE_CODE, from_codes, is_one_of, shifted, to_codes
from diacritizer.text.edits import Edits
from diacritizer.text.marks import label_insertions, strip
from diacritizer.text.normalization import normalize

#: In characters. A correction costs the reading of one part.
LONGEST_PART = 800
#: `predict` takes memory in step with its text.
_BATCH = 100_000


class Passage(Protocol):
    text: str
    settled: dict[int, str]
    before: str
    after: str


@dataclass(frozen=True)
class ReadWord:
    """A word at `text[start:end]` of its passage. `marked` is the word as it is written in the style asked for.

    `readings` are its best readings, the written one first. They are in plain letters with all their diacritics,
    whatever the style, so any of them can be sent back as settled.
    """

    start: int
    end: int
    marked: str
    readings: list[Alternative]


@dataclass(frozen=True)
class ReadPassage:
    marked: str
    words: list[ReadWord]


def parts_of(passage: str) -> list[str]:
    """Cut a long passage after a sentence, or else after a clause or a word, and never inside markup."""
    if len(passage) <= LONGEST_PART:
        return [passage]
    text = normalize(hide_markup(passage))
    spaces = (text.codes == SPACE_CODE) & (to_codes(passage + "\n")[text.origin] == SPACE_CODE)
    previous = shifted(text.codes, -1)
    kinds = [spaces & is_one_of(previous, ".؟!"), spaces & is_one_of(previous, "،؛:"), spaces]
    places = [(text.origin[kind] + 1).tolist() for kind in kinds]
    cuts = [0]
    while len(passage) - cuts[-1] > LONGEST_PART:
        least, most = cuts[-1] + LONGEST_PART // 4, cuts[-1] + LONGEST_PART
        within = (kind[bisect_left(kind, least) : bisect_left(kind, most)] for kind in places)
        beyond = bisect_left(places[-1], most)
        if not (candidates := next(filter(None, within), places[-1][beyond : beyond + 1])):
            break
        cuts.append(candidates[-1])
    return [passage[start:end] for start, end in zip(cuts, [*cuts[1:], len(passage)], strict=True)]


def read_again(passages: Sequence[Passage], model: Model, options: Options) -> list[ReadPassage]:
    """Diacritize each passage around its settled words.

    Raises:
        DiacritizerError: A settled reading is not that of a whole word at its offset.
    """
    results: list[ReadPassage] = []
    size = 0
    for end, passage in enumerate(passages, 1):
        size += len(_line(passage))
        if size >= _BATCH or end == len(passages):
            results += _read_batch(passages[len(results) : end], model, options)
            size = 0
    return results


def _line(passage: Passage) -> str:
    return f"{passage.before}{passage.text}{passage.after}\n"


def _read_batch(passages: Sequence[Passage], model: Model, options: Options) -> list[ReadPassage]:
    lines = [_line(passage) for passage in passages]
    line_starts = accumulate(map(len, lines), initial=0)
    starts = [start + len(passage.before) for passage, start in zip(passages, line_starts, strict=False)]
    settled: dict[int, str] = {}
    for passage, start in zip(passages, starts, strict=True):
        if any(offset >= len(passage.text) for offset in passage.settled):
            raise DiacritizerError("A settled word lies past the end of its passage.")
        settled |= {start + offset: reading for offset, reading in passage.settled.items()}
    prediction = predict("".join(lines), model, options, BEAM, settled)
    words = analyse(prediction).words
    readings, word_starts = _readings(prediction, words), [word.start for word in words]
    _check_settled(settled, dict(zip(word_starts, readings, strict=True)))

    results = []
    for passage, start in zip(passages, starts, strict=True):
        span = slice(bisect_left(word_starts, start), bisect_left(word_starts, start + len(passage.text)))
        own = [
            ReadWord(word.start - start, word.end - start, word.marked, its_readings)
            for word, its_readings in zip(words[span], readings[span], strict=True)
        ]
        gaps = zip([0, *(word.end for word in own)], own, strict=False)
        marked = "".join(passage.text[end : word.start] + word.marked for end, word in gaps)
        results.append(ReadPassage(marked + passage.text[own[-1].end if own else 0 :], own))
    return results


def _check_settled(settled: Mapping[int, str], readings: Mapping[int, list[Alternative]]) -> None:
    """The pipeline checks only a reading's length, and would put its diacritics on other letters."""
    for offset, reading in settled.items():
        if offset not in readings or strip(readings[offset][0].marked) != strip(reading):
            raise DiacritizerError(f"{reading} is not a reading, in plain letters, of the word at its offset.")


def _readings(prediction: Prediction, words: Sequence[Word]) -> list[list[Alternative]]:
    codes, readings = prediction.text.codes, prediction.readings
    firsts = np.searchsorted(prediction.text.origin, [word.start for word in words])
    stops = firsts + np.array([len(word.letter_confidence) for word in words], np.int64)
    bounds, bare = np.stack([firsts, stops], axis=1), from_codes(codes)
    result: list[list[Alternative]] = [[] for _ in words]
    for labels, probabilities in zip(readings.labels, readings.probabilities, strict=True):
        edits = Edits(*label_insertions(np.arange(len(codes)) + 1, labels))
        marked = edits.apply(bare)
        confidences = np.multiply.reduceat(probabilities.astype(float), bounds.ravel())[::2]
        for own, (start, end), confidence in zip(
            result, edits.moved(bounds).tolist(), confidences.tolist(), strict=True
        ):
            if confidence or not own:
                own.append(Alternative(marked[start:end], round(confidence, 4)))
    return result
