"""Self-training: a network labels undiacritized prose, around the few diacritics that its author wrote."""

import re
from collections.abc import Sequence

import numpy as np

from diacritizer.neural.examples import Examples
from diacritizer.runtime.constraints import allowed_labels
from diacritizer.runtime.decoding import BEAM
from diacritizer.runtime.model import Model
from diacritizer.runtime.options import Options
from diacritizer.runtime.pipeline import predict
from diacritizer.text.alphabet import FATHATAN, SHADDA, is_letter, run_starts
from diacritizer.text.labelsets import exactly, is_in
from diacritizer.text.marks import write_labels
from diacritizer.text.misspellings import meant_letters
from diacritizer.text.spelling import conventional

#: A reading counts as right too if it is at least this likely beside the best, so that a guess is not learnt as a fact.
LEAST_ODDS = 0.2
# Writers type a fathatan by habit, and often without the shadda that goes with it.
_LONE_FATHATAN = re.compile(f"(?<!{SHADDA}){FATHATAN}(?!{SHADDA})")


def self_labelled(
    lines: Sequence[str], model: Model, corrected_only: bool = False, marked_whole: bool = False
) -> Examples:
    """The lines with the model's labels, and with the misspellings that it finds mended.

    With `marked_whole`, a word that has diacritics has all that it should, so its bare letters are learnt as bare.
    """
    prose = "\n".join(lines) if marked_whole else _LONE_FATHATAN.sub("", "\n".join(lines))
    if corrected_only:
        prose = _contradicted_lines(prose, model)
    prediction = predict(prose, model, Options(fix_spelling=model.reads_spelling), BEAM)
    text, readings = prediction.text, prediction.readings
    codes = np.where(readings.misspelt[0], meant_letters(text.codes, readings.labels[0]), text.codes)
    letters = is_letter(codes)
    word_of = np.cumsum(run_starts(letters))
    chances = np.zeros((BEAM, word_of[-1:].sum() + 1))  # (readings, words), after a column for what precedes them
    chances[:, 1:] = np.multiply.reduceat(
        np.where(letters, readings.probabilities, 1), np.flatnonzero(run_starts(letters)), axis=1
    )
    accepted = (chances >= LEAST_ODDS * chances[0])[:, word_of]
    settled = np.isin(word_of, word_of[text.given != 0]) & marked_whole
    choices = np.where(settled, text.given, readings.labels)
    targets = np.bitwise_or.reduce([exactly(conventional(codes, labels)) for labels in choices] * accepted)
    return Examples.from_arrays(codes, targets, text.lines())


def _contradicted_lines(prose: str, model: Model) -> str:
    prediction = predict(prose, model, Options(overwrite=True))
    text = prediction.text
    contradicted = ~is_in(prediction.readings.labels[0], allowed_labels(text.codes, text.given)) & (text.given != 0)
    lines = [slice(start, end) for start, end in text.lines() if contradicted[start:end].any()]
    return "\n".join(write_labels(text.codes[line], text.given[line]) for line in lines)
