"""The one rule for line ends: LF, CRLF or CR, as an editor numbers lines.

`str.splitlines` also splits at form feeds, U+2028 and others, so it numbers lines differently.
"""

import io
import re
from collections.abc import Iterable, Iterator

LINE_END = re.compile(r"\r\n?|\n")


def split_lines(text: str, keep_ends: bool = False) -> list[str]:
    r"""The text's lines. The last needs no line end.

    >>> split_lines("a\rb\r\nc", keep_ends=True)
    ['a\r', 'b\r\n', 'c']
    """
    lines = io.StringIO(text, newline="")
    return list(lines) if keep_ends else [line.rstrip("\r\n") for line in lines]


def join_lines(lines: Iterable[str]) -> str:
    """The lines as one text, with LF after each."""
    return "".join(f"{line}\n" for line in lines)


def keep_crlf_whole(chunks: Iterable[str]) -> Iterator[str]:
    r"""The same text, never cut between CR and LF, so that each chunk can be split into lines on its own.

    >>> list(keep_crlf_whole(["a\r", "\nb\r"]))
    ['a', '\r\nb', '\r']
    """
    newlines = io.IncrementalNewlineDecoder(None, translate=False)
    yield from map(newlines.decode, chunks)
    if last := newlines.decode("", final=True):
        yield last
