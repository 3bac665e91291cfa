"""The stretches of a Python string, and of a list of strings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from diacritizer.documents.blocks import BLOCK
from diacritizer.documents.document import read_stretches
from diacritizer.documents.elements import BLOCK_ELEMENTS, STYLE_ELEMENTS
from diacritizer.documents.formats import PLAIN_TEXT, Format, choose_format, recognise
from diacritizer.documents.plain import prose_of
from diacritizer.documents.reader import ReadOptions
from diacritizer.documents.stretch import Stretch
from diacritizer.errors import DiacritizerError
from diacritizer.files import join_lines
from diacritizer.text.alphabet import in_blocks

#: What an error calls a string.
TEXT_NAME = "The text"
_FIRST_TAG = re.compile(r"\s*<([^\W\d][\w:.-]*)[\s>]")


def string_stretches(text: str, options: ReadOptions, name: str = TEXT_NAME) -> Iterable[Stretch]:
    """Without a named format, any string can be read: one that only begins like a document is plain text."""
    if options.format is None and (format := _recognise_whole(text)) is not PLAIN_TEXT:
        try:
            return list(read_stretches([text], format, options, name))
        except DiacritizerError:
            if options.fields:
                raise
    chunks = (text[start : start + BLOCK] for start in range(0, len(text), BLOCK))
    return read_stretches(chunks, choose_format(options.format), options, name)


def list_stretches(texts: Sequence[str], options: ReadOptions) -> Iterator[Stretch]:
    """Each text read by itself, with a line feed after it. Short plain texts share a stretch, which is quicker."""
    may_be_plain = choose_format(options.format) is PLAIN_TEXT and not options.fields

    def is_short_and_plain(item: tuple[int, str]) -> bool:
        return may_be_plain and len(item[1]) < BLOCK and bool(options.format or _recognise_whole(item[1]) is PLAIN_TEXT)

    for can_share, items in groupby(enumerate(texts), is_short_and_plain):
        if can_share:
            for block in in_blocks([text for _, text in items]):
                yield Stretch.in_place(join_lines(block), join_lines(prose_of(text, options.wrapped) for text in block))
        else:
            for number, text in items:
                yield from string_stretches(text, options, f"Item {number}")
                yield Stretch.in_place("\n", "\n")


def _recognise_whole(text: str) -> Format:
    """Unlike a pipe, a string shows its end, so several lines that a block's tags enclose are known for markup too."""
    if "\n" in text and (tag := _FIRST_TAG.match(text)) and (name := tag[1].lower()) not in STYLE_ELEMENTS:
        if name in BLOCK_ELEMENTS | {"script", "style"} and text.rstrip().endswith(">"):
            return choose_format("html")
        if text.rstrip().endswith(f"</{tag[1]}>"):
            return choose_format("xml")
    return recognise(text)
