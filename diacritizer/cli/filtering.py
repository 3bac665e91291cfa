"""Stream files or standard input through a function, to standard output or a file."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO

from diacritizer.display.progress import progress_bar
from diacritizer.documents.document import Advance, Document
from diacritizer.documents.formats import choose_format
from diacritizer.documents.reader import ReadOptions
from diacritizer.documents.stretch import Stretch
from diacritizer.errors import DiacritizerError
from diacritizer.files import STANDARD, TextSink, TextSource, input_name, open_input, open_output


def filter_text(
    files: Sequence[Path], output: Path | None, encoding: str, change: Callable[[Iterable[str]], Iterable[str]]
) -> None:
    """Write the result of `change` for each input's chunks in turn. The arguments are those of `filter_documents`."""
    files = files or [STANDARD]
    with _opened(files, output) as (stream, advance):
        sink = TextSink(stream)
        for path in files:
            with open_input(path) as content:
                source = TextSource(content, input_name(path), encoding)
                source.advance = advance
                sink.write(change(source), source)


def filter_documents(
    files: Sequence[Path],
    output: Path | None,
    encoding: str,
    options: ReadOptions,
    change: Callable[[Document, Iterable[Stretch]], Iterable[str]],
    *,
    is_report: bool = False,
    also_reads: Sequence[Path] = (),
    careful: bool = True,
) -> None:
    """Write the result of `change` for each input's stretches in turn.

    Args:
        files: The inputs. With none, standard input is read.
        output: The output, or None for standard output. It may be the input, if there is only one.
        encoding: The inputs' encoding, and the output's.
        is_report: The result is a report on the text. It is in UTF-8, and never replaces its input.
        also_reads: Other files that the output must not replace, such as a word list.
        careful: As for `Document`.
    """
    files = files or [STANDARD]
    archives = [input_name(path) for path in files if choose_format(options.format, path).is_archive]
    if archives and is_report:
        raise DiacritizerError(f"{archives[0]} is an archive, which has no lines to report on. Save it as text.")
    if archives and len(files) > 1:
        raise DiacritizerError(f"{archives[0]} is an archive, which cannot share an output. Give one file at a time.")
    with _opened(files, output, is_report, also_reads) as (stream, advance):
        if archives and stream.isatty():
            raise DiacritizerError(f"{archives[0]} is an archive, which a terminal cannot show. Name a file with -o.")
        sink = TextSink(stream, "utf-8" if is_report else None)
        for path in files:
            with open_input(path) as content:
                document = Document(content, path, options, encoding, careful)
                if not is_report:
                    document.refuse_conversion(output)
                document.write(sink, partial(change, document), advance)


@contextmanager
def _opened(
    files: Sequence[Path], output: Path | None, is_report: bool = False, also_reads: Sequence[Path] = ()
) -> Iterator[tuple[IO[bytes], Advance | None]]:
    if len(files) == 1 and not is_report:
        opened = open_output(output, also_reads, edited=files[0])
    else:
        opened = open_output(output, [*files, *also_reads])
    with opened as stream, reading_progress(files, stream) as advance:
        yield stream, advance


def reading_progress(files: Sequence[Path], output: IO[bytes]) -> AbstractContextManager[Advance | None]:
    """A bar over the files' bytes, unless their size is unknown or the result goes to the terminal too."""
    if sys.stderr.isatty() and not output.isatty() and all(path != STANDARD and path.is_file() for path in files):
        return progress_bar("Reading", sum(path.stat().st_size for path in files))
    return nullcontext()
