"""Analyses as JSON Lines. docs/commands.md describes a record."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from diacritizer.files import split_lines
from diacritizer.runtime.analysis import Analysis

# Legal inside JSON, but some readers of lines would split a record at them.
_LINE_SEPARATORS = "\x85\u2028\u2029"
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=vars).encode


def json_lines(analyses: Iterable[Analysis], model_checksum: str) -> Iterator[str]:
    """One record for each line of the source. A very long line of plain text gets several, to bound memory."""
    number, column = 1, 0
    for analysis in analyses:
        starts, records, at = [word.start for word in analysis.words], [], 0
        for text, marked in zip(
            *(split_lines(side, keep_ends=True) for side in (analysis.text, analysis.marked)), strict=True
        ):
            within = analysis.words[bisect_left(starts, at) : bisect_left(starts, at + len(text))]
            words = [vars(word) | {"start": word.start + column - at, "end": word.end + column - at} for word in within]
            record = {"line": number, "offset": column, "text": text, "marked": marked, "words": words}
            record["model"] = model_checksum
            records.append(_one_line(_encode(record)))
            at += len(text)
            number, column = (number + 1, 0) if text.endswith(("\r", "\n")) else (number, column + len(text))
        yield "".join(records)


def _one_line(record: str) -> str:
    for separator in _LINE_SEPARATORS:
        record = record.replace(separator, f"\\u{ord(separator):04x}")
    return record + "\n"
