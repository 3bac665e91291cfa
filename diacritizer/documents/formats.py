"""The formats, by name and by file extension. A format's module is imported when it is first used."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import Any

from diacritizer.errors import DiacritizerError


@dataclass(frozen=True)
class Format:
    #: What `--format` and `format=` call it.
    name: str
    extensions: tuple[str, ...]
    #: "module:function" in this folder: a `reader.Reader`, or for an archive an `archives.PartFinder`.
    function: str
    #: Whether `--field` means anything.
    has_fields: bool = False
    is_archive: bool = False

    def load(self) -> Any:
        module, function = self.function.split(":")
        return getattr(import_module(f"{__package__}.{module}"), function)


PLAIN_TEXT = Format("text", (".txt",), "plain:read")
FORMATS = {
    format.name: format
    for format in [
        PLAIN_TEXT,
        Format("docx", (".docx", ".docm", ".dotx"), "docx:read_parts", is_archive=True),
        Format("epub", (".epub",), "epub:read_parts", is_archive=True),
        Format("html", (".html", ".htm", ".xhtml"), "html:read"),
        Format("xml", (".xml", ".svg", ".tei", ".xlf", ".xliff", ".tmx", ".resx"), "xml:read", has_fields=True),
        Format("markdown", (".md", ".markdown", ".mdown", ".mkd"), "markdown:read"),
        Format("srt", (".srt",), "srt:read"),
        Format("vtt", (".vtt", ".webvtt"), "webvtt:read"),
        Format("ass", (".ass", ".ssa"), "ass:read"),
        Format("po", (".po", ".pot"), "po:read"),
        Format("json", (".json", ".jsonc", ".arb"), "json:read", has_fields=True),
        Format("jsonl", (".jsonl", ".ndjson"), "json:read_lines", has_fields=True),
        Format("csv", (".csv", ".psv"), "csv:read", has_fields=True),
        Format("tsv", (".tsv", ".tab"), "csv:read_tabs", has_fields=True),
    ]
}
_BY_EXTENSION = {extension: format for format in FORMATS.values() for extension in format.extensions}
#: Only openings that no prose has.
_OPENINGS = {
    "html": r"(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|html[\s>])",
    "xml": r"<\?xml\s",
    "vtt": r"WEBVTT\s",
    "srt": r"\d+\r?\n\d\d:\d\d:\d\d,\d{3} -->",
    "ass": r"\[Script Info\]",
}
_OPENING = re.compile(
    "\ufeff?\\s*(?:{})".format("|".join(f"(?P<{name}>{opening})" for name, opening in _OPENINGS.items())), re.IGNORECASE
)


def recognise(start: str) -> Format:
    """The format that a text without a name declares at its start, or else plain text."""
    match = _OPENING.match(start)
    return choose_format(path=f"text.{match.lastgroup}") if match else PLAIN_TEXT


def choose_format(name: str | None = None, path: str | PurePath | None = None) -> Format:
    """The format of this name, or else the one that the path's extension stands for, or else plain text.

    A name may also be an extension, such as "md".
    """
    if name is None:
        return _BY_EXTENSION.get(PurePath(path).suffix.lower(), PLAIN_TEXT) if path else PLAIN_TEXT
    if format := FORMATS.get(name.lower()) or _BY_EXTENSION.get("." + name.lower().lstrip(".")):
        return format
    raise DiacritizerError(f"There is no format {name!r}. The formats are {', '.join(FORMATS)}.")
