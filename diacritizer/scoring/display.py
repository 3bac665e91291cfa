"""Scores and mistakes for people to read, as text and as HTML."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from diacritizer.display import html
from diacritizer.scoring.mistakes import Mistake
from diacritizer.scoring.pairing import Pair
from diacritizer.text.alphabet import LABEL_NAMES, LABEL_OF, LABELS
from diacritizer.text.marks import write_labels

_COUNTS = {
    "All letters": "",
    "Without case endings": "_no_ending",
    "Marked letters": "_marked",
    "Marked, without endings": "_marked_no_ending",
    "Last letters": "_last",
    "The paper's count": "_paper",
    "The paper's count, last": "_last_paper",
}
LINES_SHOWN, CHARACTERS_SHOWN = 5, 300


def rate_rows(figures: dict[str, Any]) -> list[list[str]]:
    """A heading, then DER and WER by each count, from `Score.as_dict`."""

    def cell(metric: str) -> str:
        return f"{figures[metric]:.2f}" if metric in figures else ""

    return [
        ["", "DER", "WER"],
        *([name, cell(f"der{suffix}"), cell(f"wer{suffix}")] for name, suffix in _COUNTS.items()),
    ]


def score_text(figures: dict[str, Any]) -> str:
    """The table of rates for a terminal."""
    return "\n".join(f"{name:<24}{der:>7}{wer:>7}".rstrip() for name, der, wer in rate_rows(figures))


def diff_lines(mistakes: Sequence[Mistake]) -> Iterator[str]:
    """Tab-separated: line, gold word, predicted word, and each wrong letter. A word may be in both lists."""
    for part, in_ending in (("Ending", True), ("Stem", False)):
        chosen = [mistake for mistake in mistakes if (mistake.in_ending if in_ending else mistake.in_stem)]
        yield f"{part} errors, in {len(chosen)} words"
        for mistake in chosen:
            letters = "; ".join(
                _change(mistake, place)
                for place in mistake.wrong_places
                if (place == len(mistake.letters) - 1) == in_ending
            )
            words = (mistake.spelled(marks) for marks in (mistake.gold, mistake.predicted))
            yield "\t".join([f"line {mistake.line}", *words, letters])
        yield ""


def score_html(figures: dict[str, Any], pair: Pair) -> str:
    """The figures, then the first predicted lines that hold an error, with the wrong letters picked out."""
    rows = rate_rows(figures)
    if figures["correction_rate"] is not None:
        rows.append(["HTK correction rate", f"{figures['correction_rate']:.2f}", ""])
    ends = np.append(pair.line_starts[1:], len(pair.codes)) - 1
    shown = np.flatnonzero(pair.per_line(pair.wrong))[:LINES_SHOWN]
    lines = [
        _line_html(pair, slice(start, min(end, start + CHARACTERS_SHOWN)))
        for start, end in zip(pair.line_starts[shown], ends[shown], strict=True)
    ]
    return html.table(rows) + "".join(map(html.note, [*pair.notes, figures["signature"]])) + "".join(lines)


def _line_html(pair: Pair, line: slice) -> str:
    predicted, gold = pair.predicted[line], pair.gold[line]
    bounds = np.cumsum([0, *(1 + len(LABELS[label]) for label in predicted)])
    spans = [
        (bounds[place], bounds[place + 1], f"gold: {LABEL_NAMES[gold[place]]}")
        for place in np.flatnonzero(pair.wrong[line])
    ]
    return html.paragraph(html.highlighted(write_labels(pair.codes[line], predicted), spans, html.WRONG))


def _change(mistake: Mistake, place: int) -> str:
    gold, predicted = (LABEL_NAMES[LABEL_OF[marks[place]]] for marks in (mistake.gold, mistake.predicted))
    return f"letter {place + 1} {mistake.letters[place]}: {predicted} for {gold}"
