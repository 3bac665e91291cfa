from functools import partial
from pathlib import Path

import click

from diacritizer.cli import options
from diacritizer.cli.filtering import filter_text
from diacritizer.text.buckwalter import stream_from_buckwalter, to_buckwalter


@click.command("buckwalter")
@options.files
@options.output
@options.encoding
@click.option("--reverse", is_flag=True, help="From Buckwalter to Arabic.")
def command(files: tuple[Path, ...], output: Path | None, encoding: str, reverse: bool) -> None:
    """Transliterate to Buckwalter's ASCII, or back.

    ASCII that the scheme itself uses is written after a backslash, so any text comes back whole.

    \b
    Example:
      echo "kataba" | diacritizer buckwalter --reverse
    """
    filter_text(files, output, encoding, stream_from_buckwalter if reverse else partial(map, to_buckwalter))
