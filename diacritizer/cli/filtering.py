"""Stream files or standard input through a function, to standard output or a file."""

import codecs
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

from diacritizer.display.progress import progress_bar
from diacritizer.errors import DiacritizerError
from diacritizer.files import BYTE_ORDER_MARK, LINE_END, STANDARD, TextSource, input_name, open_input, open_output

#: Turns the chunks of one input's text into the chunks of its result.
Change = Callable[[Iterable[str]], Iterable[str]]
Advance = Callable[[float], None]


def filter_text(
    files: Sequence[Path],
    output: Path | None,
    encoding: str,
    change: Change,
    report_encoding: str | None = None,
    also_reads: Sequence[Path] = (),
) -> None:
    """Write the result of `change` for each input in turn.

    Args:
        files: The inputs. With none, standard input is read.
        output: The output, or None for standard output. It may be the input, if there is only one.
        encoding: The inputs' encoding, and the output's.
        change: Called once for each input.
        report_encoding: The output's encoding, if it is a report on the text. A report never replaces its input.
        also_reads: Other files that the output must not replace, such as a word list.
    """
    files = files or [STANDARD]
    if len(files) == 1 and not report_encoding:
        opened = open_output(output, also_reads, edited=files[0])
    else:
        opened = open_output(output, [*files, *also_reads])
    with opened as stream, reading_progress(files, stream) as advance:
        sink = TextSink(stream, report_encoding)
        for path in files:
            with open_input(path) as content:
                sink.write(TextSource(content, input_name(path), encoding), change, advance)


def reading_progress(files: Sequence[Path], output: IO[bytes]) -> AbstractContextManager[Advance | None]:
    """A bar over the files' bytes, unless their size is unknown or the result goes to the terminal too."""
    if sys.stderr.isatty() and not output.isatty() and all(path != STANDARD and path.is_file() for path in files):
        return progress_bar("Reading", sum(path.stat().st_size for path in files))
    return nullcontext()


class TextSink:
    """Joins the results for one or more inputs into one readable text.

    The first input with any text sets the byte order, and only it keeps its byte-order mark. A result that
    lacks a final line end gets one if another follows, so that their words stay apart.
    """

    def __init__(self, stream: IO[bytes], encoding: str | None = None) -> None:
        self._stream, self._encoding = stream, encoding
        self._started = self._within_line = False
        self._line_end = "\n"

    def write(self, source: TextSource, change: Change, advance: Advance | None = None) -> None:
        """Stream one input through `change`, calling `advance` with each count of bytes read.

        Raises DiacritizerError if the encoding has no way to write the result.
        """
        encoding = self._encoding or source.encoding
        encoder = codecs.getincrementalencoder(encoding)()
        try:
            for text in self._joined(change(_counted(source, advance) if advance else source)):
                self._encoding = encoding
                self._stream.write(encoder.encode(text))
                self._stream.flush()
            self._stream.write(encoder.encode("", final=True))
        except UnicodeEncodeError as error:
            raise DiacritizerError(
                f"The result cannot be written in {encoding}. Convert {source.name} to UTF-8."
            ) from error

    def _joined(self, chunks: Iterable[str]) -> Iterator[str]:
        separator = self._line_end if self._within_line else ""
        for number, text in enumerate(filter(None, chunks)):
            body = text if number else text.removeprefix(BYTE_ORDER_MARK)
            if not self._started:
                yield text
            elif body:
                yield separator + body
            self._started = True
            if body:
                separator, self._within_line = "", not LINE_END.match(body[-1])
            if line_end := LINE_END.search(body):
                self._line_end = line_end[0]


def _counted(source: TextSource, advance: Advance) -> Iterator[str]:
    for chunk in source:
        yield chunk
        advance(len(chunk.encode(source.encoding)))
