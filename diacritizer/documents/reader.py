"""What a format's reader is given, what it must give, and two ways to take its input."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from diacritizer.documents.stretch import Stretch
from diacritizer.errors import DiacritizerError

#: The most characters that are held at once: a document that is parsed whole, or one line of the others.
LONGEST_SOURCE = 100_000_000


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices about what is prose."""

    #: The columns, keys or elements to take. With none, the format takes whatever is prose.
    fields: tuple[str, ...] = ()
    #: For plain text. True joins the lines of every paragraph, False none, and None those that look hard-wrapped.
    wrapped: bool | None = None
    #: A format's name. With none, the file's name or its start decides.
    format: str | None = None

    @classmethod
    def of(cls, format: str | None, fields: str | int | Iterable[str | int], wrapped: bool | None) -> "ReadOptions":
        """The options as Python's calls take them: one field needs no list, and a column may be a number."""
        return cls(tuple(map(str, [fields] if isinstance(fields, str | int) else fields or ())), wrapped, format)

    def for_pipe(self) -> "ReadOptions":
        """A pipe's line cannot wait for the next, to see whether the two belong together."""
        return replace(self, wrapped=bool(self.wrapped))


#: A format is one function. It takes the decoded source in chunks, cut anywhere, with its line ends and any
#: byte-order mark as they are, and yields stretches whose sources add up to it.
#:
#: - A line-based format yields one stretch for all the records that a chunk completes, before it asks for the
#:   next chunk. A file then goes to the model in large blocks, and a pipe is answered line by line.
#: - Other formats may yield one stretch for the whole.
#: - The prose must not depend on where the chunks were cut.
#: - Bad input raises `DocumentError`.
Reader = Callable[[Iterable[str], ReadOptions], Iterator[Stretch]]


class DocumentError(DiacritizerError):
    """A document cannot be read. The message goes on from the file's name: "is not JSON: line 3 ..."."""


def whole_text(chunks: Iterable[str]) -> str:
    """All of the source, for a format that cannot be read in parts."""
    parts, length = [], 0
    for chunk in chunks:
        parts.append(chunk)
        length += len(chunk)
        _check_length(length, "is")
    return "".join(parts)


def whole_lines(chunks: Iterable[str]) -> Iterator[str]:
    r"""The source again, cut only after a line end. The last block may lack one.

    >>> list(whole_lines(["a\nb", "c\r", "\nd\re"]))
    ['a\n', 'bc\r\nd\r', 'e']
    """
    waiting: list[str] = []
    length = 0
    for chunk in chunks:
        # A carriage return at the very end may be half of a line end.
        end = max(chunk.rfind("\n"), chunk.rfind("\r", 0, -1)) + 1
        if end:
            yield "".join([*waiting, chunk[:end]])
            waiting, length = [], 0
        waiting.append(chunk[end:])
        length += len(chunk) - end
        _check_length(length, "has a line")
    if length:
        yield "".join(waiting)


def _check_length(length: int, subject: str) -> None:
    if length > LONGEST_SOURCE:
        raise DocumentError(f"{subject} longer than the limit of {LONGEST_SOURCE:,} characters. Split it.")
