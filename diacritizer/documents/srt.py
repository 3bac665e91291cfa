"""SubRip subtitles: the text of the cues."""

import re
from collections.abc import Iterable, Iterator

from diacritizer.documents.cues import CueLines, between, lines_of, require_cues
from diacritizer.documents.reader import ReadOptions, whole_lines
from diacritizer.documents.stretch import Stretch, StretchBuilder

_TIMING = re.compile(r"[\s\ufeff\u200e\u200f]*-?\d+:[\d:,.، ]+-+ ?>")
_NUMBER_OR_BLANK = re.compile(r"[\s\d\ufeff\u200e\u200f]*")
# Other text between angle brackets is shown by players, so it is left to the finder of markup.
_TAG = re.compile(r"</?(?:[bisu]|font(?:\s[^<>]*)?)>|\{(?:\\|[yY]:)[^{}]*\}", re.IGNORECASE)
_BREAK = re.compile(r"\\N|<br ?/?>")


def read(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    cue, has_timing, has_text = CueLines(), False, False
    for block in whole_lines(chunks):
        builder = StretchBuilder(block)
        for start, line in lines_of(block):
            is_timing = bool(_TIMING.match(line))
            if is_timing or _NUMBER_OR_BLANK.fullmatch(line):
                has_timing |= is_timing
                cue.end_cue(builder)
            else:
                has_text = True
                for span in between(_BREAK, block, start, start + len(line)):
                    cue.add_line(builder, between(_TAG, block, *span))
        yield builder.build()
    require_cues(has_timing or not has_text, "SRT", "00:00:01,000 --> 00:00:02,000")
