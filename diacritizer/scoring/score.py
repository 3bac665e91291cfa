"""One call that scores a prediction, and the result that it gives."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from diacritizer.documents.formats import PLAIN_TEXT, choose_format
from diacritizer.documents.passages import passages_of
from diacritizer.documents.reader import ReadOptions
from diacritizer.documents.strings import string_stretches
from diacritizer.errors import DiacritizerError
from diacritizer.scoring import display, significance
from diacritizer.scoring.alignment import HTK_METRICS, Alignment, TooLongToAlign, align_pair
from diacritizer.scoring.mistakes import CATEGORIES, Mistake, find_mistakes
from diacritizer.scoring.pairing import COUNTING_VERSION, Pair, pair_texts
from diacritizer.scoring.rates import ERROR_RATES, Tally, error_rate
from diacritizer.scoring.reading import Text
from diacritizer.text.alphabet import LABELS, Indices

MLF_SIGNATURE = f"count:labels|htk:10-7-7|version:{COUNTING_VERSION}"


def score(
    gold: Text,
    predicted: Text,
    relaxed: bool = False,
    *,
    version: int = COUNTING_VERSION,
    format: str | None = None,
    fields: str | Iterable[str] = (),
) -> "Score":
    """Score a system's diacritics against a gold text.

    Args:
        gold: The reference, as one string or an iterable of lines. It may be partly diacritized, and may give a
            word's accepted readings with `/` between them.
        predicted: The system's output, with the same letters in the same order.
        relaxed: Overlook the diacritics that editions disagree on.
        version: Count as an earlier release did, to check a stored score. Version 1 knows no helping vowels,
            several readings or other letter forms, and accepts an undiacritized gold.
        format: That of both texts, such as "srt". Their prose is then scored, with a passage for a line.
        fields: The columns, keys or elements to score, in a format that has them.

    Returns:
        Every rate, with a signature that says how it was counted.

    Raises:
        DiacritizerError: If the letters differ, or the gold has no Arabic letters or is undiacritized.

    >>> score("كَتَبَ الْوَلَدُ", "كَتَبَ الْوَلَدَ").der
    12.5
    """
    if version not in range(1, COUNTING_VERSION + 1):
        raise DiacritizerError(
            f"There is no counting version {version} here: the newest is {COUNTING_VERSION}. Upgrade diacritizer."
        )
    if fields or choose_format(format) is not PLAIN_TEXT:
        options = ReadOptions.of(format, fields, wrapped=False)
        gold, predicted = _passages(gold, options, "The gold"), _passages(predicted, options, "The prediction")
    pair = pair_texts(gold, predicted, relaxed, version)
    count, checksum = "relaxed" if relaxed else "strict", pair.gold_checksum[:12]
    signature = f"count:{count}|letters:36|classes:15|htk:10-7-7+spaces|gold:{checksum}|version:{version}"
    return Score(pair, signature, **{metric: error_rate(pair, metric).percent for metric in ERROR_RATES})


def _passages(text: Text, options: ReadOptions, name: str) -> list[str]:
    source = text if isinstance(text, str) else "\n".join(line.rstrip("\r\n") for line in text)
    return passages_of(string_stretches(source, options, name))


def counting_version(signature: object) -> int:
    """The version that a stored signature names, to give to `score`. Raises `DiacritizerError` if it names none."""
    if not (named := re.search(r"\|version:(\d{1,9})$", str(signature))):
        raise DiacritizerError(f"The stored signature {signature!r} names no counting version.")
    return int(named[1])


@dataclass(frozen=True, eq=False, repr=False)
class Score:
    """How a prediction compares with the gold. Every rate is a percentage.

    Attributes:
        pair: The two texts' labels, side by side, as they were counted.
        signature: The count, the gold's checksum and the counting version. Only equal ones can be compared.
        der: The diacritic error rate: wrong letters among all letters.
        wer: The word error rate: words with a wrong letter among all words.
        der_no_ending: DER without case endings, that is, without each word's last letter.
        wer_no_ending: WER without case endings.
        der_marked: DER on the letters that have a diacritic in the gold.
        wer_marked: WER on those letters.
        der_marked_no_ending: DER on those letters, without case endings.
        wer_marked_no_ending: WER on those letters, without case endings.
        der_paper: DER over every character of every token between spaces, digits and punctuation included.
        wer_paper: WER over those tokens.
        der_last: DER on each word's last letter.
        der_last_paper: DER on each token's last character.
    """

    pair: Pair
    signature: str
    der: float
    wer: float
    der_no_ending: float
    wer_no_ending: float
    der_marked: float
    wer_marked: float
    der_marked_no_ending: float
    wer_marked_no_ending: float
    der_paper: float
    wer_paper: float
    der_last: float
    der_last_paper: float

    @property
    def correction_rate(self) -> float:
        """HTK's %Corr: hits among the gold's labels. Raises `DiacritizerError` if a line is too long to align."""
        return self.tally("correction_rate").percent

    @property
    def accuracy(self) -> float:
        """HTK's Acc: the correction rate less insertions. Raises `DiacritizerError` if a line is too long to align."""
        return self.tally("accuracy").percent

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what did not stop the scoring but may matter, such as stray diacritics."""
        return self.pair.notes

    @property
    def alignment(self) -> Alignment:
        """HTK's counts for each line. Raises `DiacritizerError` if a line is too long to align."""
        if isinstance(self._alignment_or_refusal, TooLongToAlign):
            raise self._alignment_or_refusal
        return self._alignment_or_refusal

    @cached_property
    def _alignment_or_refusal(self) -> Alignment | TooLongToAlign:
        try:
            return align_pair(self.pair)
        except TooLongToAlign as refusal:
            return refusal.with_traceback(None)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Each word with a wrong letter, in the order of the text."""
        return find_mistakes(self.pair)

    def tally(self, metric: str) -> Tally:
        """A metric's numerator and denominator on each line. Raises `DiacritizerError` for an unknown name."""
        if metric not in (known := (*ERROR_RATES, *HTK_METRICS)):
            raise DiacritizerError(f"There is no metric {metric!r}. Choose from {', '.join(known)}.")
        return self.alignment.tallies[metric] if metric in HTK_METRICS else error_rate(self.pair, metric)

    def interval(self, metric: str = "der") -> tuple[float, float]:
        """The low and high ends of a metric's 95% bootstrap interval."""
        return significance.interval(self.tally(metric))

    def against(self, other: "Score", metric: str = "der") -> significance.Difference:
        """This system's figure less the other's, with a paired interval and p.

        Raises:
            DiacritizerError: If the two signatures differ.
        """
        if self.signature != other.signature:
            raise DiacritizerError("A paired test needs two scores of the same gold text, counted the same way.")
        return significance.paired_test(self.tally(metric), other.tally(metric))

    def categories(self) -> dict[str, int]:
        """How many wrong words fall in each category."""
        counts = Counter(mistake.category for mistake in self.mistakes)
        return {category: counts[category] for category in CATEGORIES}

    def confusions(self) -> Indices:
        """(15, 15): letters by gold label (rows) and predicted label (columns), in the order of `LABELS`."""
        cells = (self.pair.gold.astype(np.int64) * len(LABELS) + self.pair.predicted)[self.pair.letters]
        return np.bincount(cells, minlength=len(LABELS) ** 2).reshape(len(LABELS), -1)

    def as_dict(self) -> dict[str, Any]:
        """Every metric, and the signature. The correction rate and accuracy are None if a line is too long to align."""
        figures: dict[str, Any] = {metric: getattr(self, metric) for metric in ERROR_RATES}
        try:
            figures |= {metric: getattr(self, metric) for metric in HTK_METRICS}
        except TooLongToAlign:
            figures |= dict.fromkeys(HTK_METRICS)
        return figures | {"signature": self.signature}

    def __repr__(self) -> str:
        return f"Score(der={self.der:.2f}, wer={self.wer:.2f}, signature={self.signature!r})"

    def _repr_html_(self) -> str:
        return display.score_html(self.as_dict(), self.pair)
