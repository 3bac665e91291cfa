"""What the subtitle formats have in common: a cue's lines are one text, unless the speaker changes."""

import re
from collections.abc import Iterator

from diacritizer.documents.reader import DocumentError
from diacritizer.documents.stretch import StretchBuilder

Span = tuple[int, int]

# Line ends that were converted twice have two carriage returns.
_LINE = re.compile(r"([^\r\n]*)(?:\r{0,2}\n|\r|\Z)")
_DASHES = "-‐–—"
_UNSEEN = " \t\ufeff\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_UNSEEN_ENTITY = re.compile("&(?:lrm|rlm|nbsp);")
# Broadcast captions show a new speaker by `>>`, and Arabic ones often by a tatweel that stands for a dash.
_NEW_SPEAKER = re.compile(f"[{_DASHES}♪♫]|>>|&gt;&gt;|ـ+ ")
_INNER_DASH = re.compile(rf"(?<=\s)[{_DASHES}]")


def lines_of(block: str) -> Iterator[tuple[int, str]]:
    """Where each line starts, and its text without the line end."""
    return ((line.start(), line[1]) for line in _LINE.finditer(block) if line[0])


def require_cues(has_them: bool, format: str, example: str) -> None:
    if not has_them:
        raise DocumentError(f"is not {format}: it has no line such as {example}. Name its format with --format.")


def between(pattern: re.Pattern[str], source: str, start: int, end: int) -> list[Span]:
    """The parts of `source[start:end]` around the pattern's matches."""
    spans = []
    for match in pattern.finditer(source, start, end):
        spans.append((start, match.start()))
        start = match.end()
    return [*spans, (start, end)]


class CueLines:
    """Adds the lines of cues to one builder after another, as a cue may lie across two blocks."""

    def __init__(self) -> None:
        #: Whether the cue has had a line, and whether that line ended a speaker's turn.
        self.has_text = self._turn_ended = False

    def add_line(self, builder: StretchBuilder, spans: list[Span], new_speaker: bool = False) -> None:
        """Add the parts of one line that are shown."""
        shown = "".join([builder.source[start:end] for start, end in spans])
        shown = (_UNSEEN_ENTITY.sub("", shown) if "&" in shown else shown).strip(_UNSEEN)
        if not shown:
            return
        opens_turn = bool(_NEW_SPEAKER.match(shown))
        # For players that cannot lay out Arabic, a speaker's dash is typed at the end of the line.
        has_last_dash = shown[-1] in _DASHES
        if self.has_text:
            builder.add_context("\n" if new_speaker or opens_turn or self._turn_ended else " ")
        self.has_text, self._turn_ended = True, has_last_dash
        for start, end in spans:
            for dash in _INNER_DASH.finditer(builder.source, start + 1, end) if opens_turn else ():
                if builder.source[start : dash.start()].strip(_UNSEEN):
                    builder.add(start, dash.start())
                    builder.add_context("\n")
                    start = dash.start()
            builder.add(start, end)

    def end_cue(self, builder: StretchBuilder) -> None:
        if self.has_text:
            builder.add_context("\n")
        self.has_text = False
