"""An open file of any format: its stretches, and the same file with their sources changed."""

import io
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from diacritizer.documents import refusals
from diacritizer.documents.formats import PLAIN_TEXT, Format, choose_format, recognise
from diacritizer.documents.reader import DocumentError, ReadOptions
from diacritizer.documents.stretch import Stretch
from diacritizer.errors import DiacritizerError
from diacritizer.files import TextSink, TextSource, input_name, refuse_binary

if TYPE_CHECKING:
    from diacritizer.documents.archives import Archive

#: Takes a document's stretches, and yields the new source of each in turn, or for a text format a report on them.
Change = Callable[[Iterable[Stretch]], Iterable[str]]
Advance = Callable[[float], None]


def read_stretches(chunks: Iterable[str], format: Format, options: ReadOptions, name: str) -> Iterator[Stretch]:
    """The stretches of a text. `name` is what an error calls it."""
    with _naming(name):
        if format.is_archive:
            raise DocumentError(f"is a string, and a {format.name} file is an archive. Use diacritize_file.")
        _check_fields(format, options)
        yield from format.load()(chunks, options)


class Document:
    """A file or a pipe that is read once, by `stretches` or by `write`.

    Args:
        stream: The bytes.
        path: Its extension gives the format, unless the options name one. `-` is standard input.
        encoding: That of a text format. An archive's parts say their own.
        careful: Before diacritics are added to a file of no known format, look at its start for one, and refuse
            programs and LaTeX. Otherwise it is plain text.

    Raises:
        DiacritizerError: Now or later, if the file cannot be read. The message names it and the way forward.
    """

    def __init__(
        self, stream: io.BufferedIOBase, path: Path, options: ReadOptions, encoding: str = "utf-8", careful: bool = True
    ) -> None:
        self.name, self.format = input_name(path), choose_format(options.format, path)
        #: Whether more may arrive later, so that each line should be answered at once.
        self.is_pipe = _is_pipe(stream)
        with _naming(self.name):
            if options.format is None:
                refusals.refuse_extension(path)
            if self.format.is_archive:
                _check_fields(self.format, options)
                self._archive = self._open_archive(stream)
            else:
                self._open_text(TextSource(stream, self.name, encoding), path, careful and options.format is None)
        self._options = options.for_pipe() if self.is_pipe and self.format is PLAIN_TEXT else options

    def stretches(self) -> Iterator[Stretch]:
        if self.format.is_archive:
            return iter(self._parts().values())
        return read_stretches(self._chunks, self.format, self._options, self.name)

    def write(self, sink: TextSink, change: Change, advance: Advance | None = None) -> None:
        """Write the changed document, calling `advance` with each count of bytes read."""
        if not self.format.is_archive:
            self._source.advance = advance
            sink.write(change(self.stretches()), self._source)
            return
        parts, changed = self._parts(), {}
        for (name, stretch), source in zip(parts.items(), change(parts.values()), strict=True):
            if source != stretch.source:
                changed[name] = source
            if advance:
                advance(self._archive.size / len(parts))
        with _naming(self.name):
            sink.write_bytes(self._archive.with_parts(changed))

    def refuse_conversion(self, output: Path | None) -> None:
        """Raise `DiacritizerError` if the output's name promises an archive and the input is none, or the reverse."""
        promised = choose_format(path=output)
        is_named = output is not None and output.suffix.lower() in promised.extensions
        if is_named and promised is not self.format and (promised.is_archive or self.format.is_archive):
            extension = self.format.extensions[0]
            raise DiacritizerError(
                f"{self.name} keeps its format, so {output} would not open. Name a {extension} file."
            )

    def _open_text(self, source: TextSource, path: Path, careful: bool) -> None:
        chunks = filter(None, source)
        start = next(chunks, "")
        self._source, self._chunks = source, chain([start], chunks)
        refusals.refuse_rtf(start)
        if careful and self.format is PLAIN_TEXT and path.suffix.lower() not in PLAIN_TEXT.extensions:
            refusals.refuse_code(path, start)
            self.format = recognise(start)

    def _open_archive(self, stream: io.BufferedIOBase) -> "Archive":
        from diacritizer.documents.archives import Archive, read_within_limit

        content = read_within_limit(stream)
        if not content.startswith(b"PK"):
            refuse_binary(content, self.name)
            refusals.refuse_rtf(content[:8].decode("latin-1"))
        return Archive(content)

    def _parts(self) -> dict[str, Stretch]:
        with _naming(self.name):
            return dict(self.format.load()(self._archive))


def _check_fields(format: Format, options: ReadOptions) -> None:
    if options.fields and not format.has_fields:
        raise DocumentError(f"is read as {format.name}, which has no fields. Leave --field out, or give --format.")


def _is_pipe(stream: io.BufferedIOBase) -> bool:
    try:
        return not stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except io.UnsupportedOperation:  # bytes in memory
        return False


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except DocumentError as error:
        raise DiacritizerError(f"{name} {error}") from None
