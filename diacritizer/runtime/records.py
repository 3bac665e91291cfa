"""Analyses as JSON Lines. docs/commands.md describes a record."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from diacritizer.files import split_lines
from diacritizer.runtime.analysis import Analysis

# Legal inside JSON, but some readers of lines would split a record at them.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_lines(analyses: Iterable[Analysis], model_checksum: str) -> Iterator[str]:
    """One record for each line of the source. A very long line of plain text gets several, to bound memory."""
    number, column = 1, 0
    for analysis in analyses:
        starts, records, at = [word.start for word in analysis.words], [], 0
        for text, marked in zip(
            *(split_lines(side, keep_ends=True) for side in (analysis.text, analysis.marked)), strict=True
        ):
            within = analysis.words[bisect_left(starts, at) : bisect_left(starts, at + len(text))]
            words = [word.moved(column - at) for word in within]
            record = {"line": number, "offset": column, "text": text, "marked": marked, "words": words}
            record["model"] = model_checksum
            records.append(json.dumps(record, ensure_ascii=False, default=vars).translate(_LINE_SEPARATORS) + "\n")
            at += len(text)
            number, column = (number + 1, 0) if text.endswith(("\r", "\n")) else (number, column + len(text))
        yield "".join(records)
