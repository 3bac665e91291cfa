"""Cut a stream of text into pieces of bounded size, in a way that does not depend on how it arrives."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from diacritizer.text.markup import LONGEST_SPAN

#: Short lines travel together, up to about this many characters.
BLOCK = 12_000
LONGEST_PIECE = 30_000
CONTEXT = LONGEST_SPAN + 200


@dataclass(frozen=True)
class Piece:
    """Whole lines, or a stretch `text[start:end]` of one long line with its context on both sides."""

    text: str
    start: int
    end: int


def pieces_of(chunks: Iterable[str]) -> Iterator[list[Piece]]:
    """After each chunk, all the pieces that it has completed."""
    waiting = context = ""
    for chunk in chunks:
        ready, waiting, context = _cut(waiting + chunk, context)
        yield ready
    if waiting:
        yield [Piece(context + waiting, len(context), len(context + waiting))]


def _cut(text: str, context: str) -> tuple[list[Piece], str, str]:
    ready: list[Piece] = []
    at = 0
    while True:
        line_end = text.find("\n", at, at + LONGEST_PIECE + CONTEXT) + 1
        if line_end:
            end = seen_to = max(line_end, text.rfind("\n", at, at + BLOCK) + 1)
        elif len(text) - at >= LONGEST_PIECE + CONTEXT:
            end = text.rfind(" ", at + LONGEST_PIECE // 2, at + LONGEST_PIECE) + 1 or at + LONGEST_PIECE
            seen_to = end + CONTEXT
        else:
            return ready, text[at:], context
        ready.append(Piece(context + text[at:seen_to], len(context), len(context) + end - at))
        at, context = end, "" if line_end else text[end - CONTEXT : end]
