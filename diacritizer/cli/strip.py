from pathlib import Path

import click

from diacritizer.cli import options
from diacritizer.cli.filtering import filter_documents
from diacritizer.documents.reader import ReadOptions
from diacritizer.documents.stripping import strip_stretches


@click.command("strip")
@options.files
@options.output
@options.format
@options.fields
@options.encoding
def command(
    files: tuple[Path, ...], output: Path | None, format: str | None, fields: tuple[str, ...], encoding: str
) -> None:
    """Remove the marks from Arabic text, and nothing else.

    In a document, such as a .docx or a JSON file, only the prose changes.

    \b
    Example:
      diacritizer strip gold.txt -o bare.txt
    """
    filter_documents(
        files,
        output,
        encoding,
        ReadOptions(fields, wrapped=False, format=format),
        lambda document, stretches: strip_stretches(stretches, document.format),
        careful=False,
    )
