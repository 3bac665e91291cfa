"""Plain text."""

from collections.abc import Iterable, Iterator

from diacritizer.documents.reader import ReadOptions
from diacritizer.documents.stretch import Stretch


def read(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    return (Stretch.in_place(chunk, chunk) for chunk in chunks)
