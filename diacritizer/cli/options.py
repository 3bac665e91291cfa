"""Arguments that several commands share."""

from pathlib import Path
from typing import Any

import click

from diacritizer.documents.formats import FORMATS, choose_format
from diacritizer.errors import DiacritizerError
from diacritizer.files import existing, known_encoding


class _OutputPath(click.Path):
    """Refuses a path that leads nowhere, such as a loop of links, before any work is done."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        existing(Path(value))
        return super().convert(value, param, ctx)


INPUT_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
ANY_PATH = click.Path(path_type=Path)
NEW_FOLDER = _OutputPath(file_okay=False, path_type=Path)


def _known_encoding(context: click.Context, option: click.Parameter, name: str) -> str:
    try:
        return known_encoding(name)
    except DiacritizerError as error:
        raise click.BadParameter(str(error)) from None


def _known_format(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    try:
        return None if name is None else choose_format(name).name
    except DiacritizerError as error:
        raise click.BadParameter(str(error)) from None


files = click.argument("files", nargs=-1, type=INPUT_FILE)
output = click.option(
    "-o",
    "--output",
    type=_OutputPath(dir_okay=False, readable=False, path_type=Path),
    help="Write here, and not to standard output.",
)
encoding = click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    callback=_known_encoding,
    help="The text's encoding, if it is not UTF-8.",
)
format = click.option(
    "--format",
    metavar="NAME",
    callback=_known_format,
    help=f"One of {', '.join(FORMATS)}. By default, the file's extension decides.",
)
fields = click.option(
    "--field", "fields", metavar="NAME", multiple=True, help="Take only this column, key or element. May be repeated."
)
model = click.option("--model", type=ANY_PATH, help="A model file or a run's folder. By default, the bundled model.")
relaxed = click.option("--relaxed", is_flag=True, help="Overlook the marks on which editions differ.")
