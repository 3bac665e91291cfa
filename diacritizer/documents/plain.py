"""Plain text: each line is a passage, unless it is part of a hard-wrapped paragraph."""

from collections.abc import Iterable, Iterator
from itertools import chain

from diacritizer.documents.blocks import blocks_of
from diacritizer.documents.reader import ReadOptions
from diacritizer.documents.stretch import Stretch
from diacritizer.documents.wrapping import Unwrapper
from diacritizer.files import split_lines


def read(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    blocks = chain.from_iterable(blocks_of(chunks))
    return (Stretch.in_place(source, prose) for source, prose in _unwrapped(blocks, options.wrapped) if source)


def prose_of(text: str, wrapped: bool | None) -> str:
    """The text with spaces in place of its wraps."""
    is_one_line = "\n" not in text and "\r" not in text
    return text if is_one_line else "".join(prose for _, prose in _unwrapped([text], wrapped))


def _unwrapped(blocks: Iterable[str], wrapped: bool | None) -> Iterator[tuple[str, str]]:
    """After each block, the source that is settled, and its prose."""
    if wrapped is False:
        yield from ((block, block) for block in blocks)
        return
    unwrapper, in_long_line = Unwrapper(always=bool(wrapped)), False
    for block in blocks:
        for line in split_lines(block, keep_ends=True):
            unwrapper.add(line, in_long_line)
            in_long_line = not line.endswith(("\r", "\n"))
        yield unwrapper.take()
    unwrapper.end_paragraph()
    yield unwrapper.take()
