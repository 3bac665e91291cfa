"""ASS and SSA subtitles: the text of each Dialogue line. Styles, names, overrides and drawings stay as they are."""

import re
from collections.abc import Iterable, Iterator

from diacritizer.documents.cues import CueLines, Span, lines_of, require_cues
from diacritizer.documents.escapes import unescaped
from diacritizer.documents.reader import DocumentError, ReadOptions, whole_lines
from diacritizer.documents.stretch import Stretch, StretchBuilder

#: What both versions have where there is no Format line.
_USUAL_FIELDS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]
_OVERRIDE_OR_BREAK = re.compile(r"\{[^{}]*\}|\\[Nn]")
_DRAWING_SCALE = re.compile(r"\\p\s*(\d+)")


def read(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    fields, number, is_script, has_text = _USUAL_FIELDS, 0, False, False
    for block in whole_lines(chunks):
        builder = StretchBuilder(block)
        for start, line in lines_of(block):
            number += 1
            label, _, rest = line.partition(":")
            kind = label.strip(" \t\ufeff").lower()
            is_script, has_text = is_script or kind in ("[script info]", "[events]", "dialogue"), has_text or bool(kind)
            if kind == "format":
                # Styles have a Format line too, without a text.
                names = [name.strip().lower() for name in rest.split(",")]
                fields = names if "text" in names else fields
            elif kind == "dialogue":
                values, place = rest.split(",", len(fields) - 1), fields.index("text")
                if len(values) < len(fields):
                    raise DocumentError(f"has {len(values)} of {len(fields)} fields on line {number:,}. Mend it there.")
                start += len(label) + 1 + sum(map(len, values[:place])) + place
                _add_cue(builder, start, start + len(values[place]))
        yield unescaped(builder.build(), r"\\h", lambda _: " ")
    require_cues(is_script or not has_text, "ASS", "[Script Info]")


def _add_cue(builder: StretchBuilder, start: int, end: int) -> None:
    cue, is_drawing = CueLines(), False
    spans: list[Span] = []
    for match in _OVERRIDE_OR_BREAK.finditer(builder.source, start, end):
        if not is_drawing:
            spans.append((start, match.start()))
        start = match.end()
        if match[0][0] != "{":
            cue.add_line(builder, spans)
            spans = []
        elif scales := _DRAWING_SCALE.findall(match[0]):
            is_drawing = bool(scales[-1].strip("0"))
    cue.add_line(builder, spans if is_drawing else [*spans, (start, end)])
    cue.end_cue(builder)
