"""Cut long lines into windows that a network reads one at a time."""

import numpy as np

from diacritizer.text.alphabet import SPACE_CODE, Codes, Indices, is_letter


def windows(codes: Codes, lines: Indices, longest: int, context: int) -> Indices:
    """Rows of (start, end, core start, core end) for the lines that hold a letter.

    The cores tile each line, with cuts between words where there are any. A window reaches about
    `context` characters past its core on each side.
    """
    rows = [np.hstack([lines, lines])[lines[:, 1] - lines[:, 0] <= longest]]
    for start, end in lines[lines[:, 1] - lines[:, 0] > longest]:
        cuts = np.linspace(start, end, -(-(end - start) // longest) + 1).astype(np.int64)
        word_starts = np.concatenate([[start], start + 1 + np.flatnonzero(codes[start:end] == SPACE_CODE), [end]])
        cores = _snap(cuts, word_starts, longest // 8)
        starts = _snap(np.maximum(cores[:-1] - context, start), word_starts, context)
        ends = np.maximum(_snap(np.minimum(cores[1:] + context, end), word_starts, context), cores[1:])
        rows.append(np.stack([starts, ends, cores[:-1], cores[1:]], axis=1))
    spans = np.concatenate(rows)
    letters_before = np.concatenate([[0], np.cumsum(is_letter(codes))])
    spans = spans[letters_before[spans[:, 3]] > letters_before[spans[:, 2]]]
    return spans[np.argsort(spans[:, 2])]


def _snap(places: Indices, word_starts: Indices, reach: int) -> Indices:
    nearest = word_starts[np.searchsorted(word_starts, places, side="right") - 1]
    return np.where(places - nearest <= reach, nearest, places)
