from functools import partial
from pathlib import Path

import click

from diacritizer.cli import options
from diacritizer.cli.filtering import filter_text
from diacritizer.text.marks import strip


@click.command("strip")
@options.files
@options.output
@options.encoding
def command(files: tuple[Path, ...], output: Path | None, encoding: str) -> None:
    """Remove the marks from Arabic text, and nothing else.

    \b
    Example:
      diacritizer strip gold.txt -o bare.txt
    """
    filter_text(files, output, encoding, partial(map, strip))
