"""WebVTT subtitles: the text of the cues. Ids, settings, notes, styles, voices and classes stay as they are."""

import html
import re
from collections.abc import Iterable, Iterator

from diacritizer.documents.cues import CueLines, between, lines_of, require_cues
from diacritizer.documents.elements import as_entity
from diacritizer.documents.escapes import unescaped
from diacritizer.documents.reader import ReadOptions, whole_lines
from diacritizer.documents.stretch import Stretch, StretchBuilder

# A ruby's annotation is no part of the sentence.
_TAG = re.compile(r"<rt\b[^<>]*>[^<]*|</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_VOICE = re.compile(r"<v[\s.]")
_BEFORE_VOICE = re.compile(f"(?={_VOICE.pattern})")
_ENTITY = r"&(?:#[xX][\da-fA-F]{1,6}|#\d{1,7}|amp|lt|gt|quot|apos|nbsp|lrm|rlm);"


def read(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    cue, in_cue, is_webvtt, has_text = CueLines(), False, False, False
    for block in whole_lines(chunks):
        builder = StretchBuilder(block, as_entity)
        for start, line in lines_of(block):
            is_timing = "-->" in line
            # Automatic captions begin with a line that holds one space.
            if is_timing or not line or (line.isspace() and cue.has_text):
                cue.end_cue(builder)
                in_cue, is_webvtt = is_timing, is_webvtt or is_timing
            elif in_cue:
                for span in between(_BEFORE_VOICE, block, start, start + len(line)):
                    cue.add_line(builder, between(_TAG, block, *span), bool(_VOICE.match(block, span[0])))
            else:
                is_webvtt, has_text = is_webvtt or line.lstrip("\ufeff").startswith("WEBVTT"), True
        yield unescaped(builder.build(), _ENTITY, lambda entity: html.unescape(entity) or " ")
    require_cues(is_webvtt or not has_text, "WebVTT", "00:01.000 --> 00:02.000")
