import gc
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from diacritizer.cli import options
from diacritizer.cli.filtering import filter_documents
from diacritizer.documents.document import Document
from diacritizer.documents.reader import ReadOptions
from diacritizer.documents.stretch import Stretch
from diacritizer.runtime.diacritizer import Diacritizer
from diacritizer.runtime.records import json_lines


@click.command("apply")
@options.files
@options.output
@options.format
@options.fields
@click.option(
    "--wrapped/--lines",
    default=None,
    help="Join the lines of each paragraph of plain text, or read each line apart. By default a file's hard-wrapped "
    "paragraphs are joined, and a pipe's lines are read apart.",
)
@options.model
@click.option(
    "--threads", type=click.IntRange(1, 256), default=1, metavar="N", help="Use N cores. The result is the same."
)
@options.encoding
@click.option("--overwrite", is_flag=True, help="Replace the marks that letters already have.")
@click.option("--no-case-endings", is_flag=True, help="Leave the vowel off each word's last letter.")
@click.option("--pausal", is_flag=True, help="Give the spoken form before punctuation and line ends.")
@click.option("--partial", is_flag=True, help="Write only the diacritics that a reader might get wrong.")
@click.option("--fix-spelling", is_flag=True, help="Also restore missing hamzas, ة and ي. This changes letters.")
@click.option(
    "--words",
    type=click.Path(exists=True, dir_okay=False),
    help="A UTF-8 file of marked spellings to keep to, one a line.",
)
@click.option(
    "--json", "as_json", is_flag=True, help="One JSON object a line, with offsets, confidence and other readings."
)
def command(
    files: tuple[Path, ...],
    output: Path | None,
    format: str | None,
    fields: tuple[str, ...],
    wrapped: bool | None,
    model: Path | None,
    threads: int,
    encoding: str,
    overwrite: bool,
    no_case_endings: bool,
    pausal: bool,
    partial: bool,
    fix_spelling: bool,
    words: str | None,
    as_json: bool,
) -> None:
    """Add marks to Arabic text, and change nothing else.

    Reads FILES, or standard input: plain text, Word, EPUB, web pages, subtitles or data files. Only their prose
    changes. Marks that are already there stay, and steer the rest.

    \b
    Examples:
      echo "ذهب الولد إلى المدرسة" | diacritizer apply
      diacritizer apply story.txt --pausal -o spoken.txt
      diacritizer apply lesson.docx -o marked.docx
    """
    gc.set_threshold(50_000)  # an analysis makes several objects for each word, and no cycles to collect
    diacritizer = Diacritizer(
        model,
        threads=threads,
        overwrite=overwrite,
        case_endings=not no_case_endings,
        pausal=pausal,
        partial=partial,
        fix_spelling=fix_spelling,
        words=words,
    )
    also_reads = [Path(path) for path in (diacritizer.model.path, words) if path]

    def change(document: Document, stretches: Iterable[Stretch]) -> Iterator[str]:
        if as_json:
            return json_lines(diacritizer.analyze_stretches(stretches, document.is_pipe), diacritizer.model.checksum)
        return diacritizer.diacritize_stretches(stretches, document.is_pipe)

    reading = ReadOptions(fields, wrapped, format)
    filter_documents(files, output, encoding, reading, change, is_report=as_json, also_reads=also_reads)
