"""Files that would be broken, or left without diacritics, if they were read as text.

`files.refuse_binary` knows PDF, old Office files and archives by their first bytes, whatever their names.
"""

import re
from pathlib import PurePath

from diacritizer.documents.reader import DocumentError

_BY_EXTENSION = {
    extension: message
    for extensions, message in {
        "odt ott pages": "is an OpenDocument or Pages file. Save it as .docx.",
        "xlsx xlsm ods numbers": "is a spreadsheet. Save it as CSV in UTF-8.",
        "pptx odp": "is a presentation. Save its text as .docx.",
        "mobi azw azw3": "is a Kindle book. Convert it to EPUB.",
    }.items()
    for extension in extensions.split()
}
_LATEX = re.compile(r"(?:tex|ltx|latex|sty|cls|bib)")
_PROGRAM = re.compile(
    r"bat|cc?|cpp|cs|css|dart|go|h|hpp|ipynb|java|[cm]?js|[jt]sx|kt|lua|php|pl|ps1|py|r|rb|rs|scala|sh|sql|swift|ts|vue"
)
_LATEX_START = re.compile(r"\ufeff?(?:\s|%[^\n]*\n)*\\documentclass\b")
_PROGRAM_START = re.compile(r"\ufeff?(?:#! ?/|<\?php)")
_ANYWAY = "or give --format text to diacritize all of its Arabic, names included."


def refuse_extension(path: PurePath) -> None:
    """Raise `DocumentError` for a kind of file that must be saved as another first."""
    if message := _BY_EXTENSION.get(path.suffix.lower()[1:]):
        raise DocumentError(message)


def refuse_rtf(start: str) -> None:
    """RTF writes its Arabic as numbers in a font's code page, so none of it would be seen."""
    if start.startswith("{\\rtf"):
        raise DocumentError("is RTF. Save it as .docx.")


def refuse_code(path: PurePath, start: str) -> None:
    """Raise `DocumentError` for LaTeX or a program, whose Arabic names a diacritic would break."""
    extension = path.suffix.lower()[1:]
    if _LATEX.fullmatch(extension) or _LATEX_START.match(start):
        raise DocumentError(f"is LaTeX. Convert it to .docx or Markdown, as Pandoc does, {_ANYWAY}")
    is_qt_translation = extension == "ts" and start.lstrip("\ufeff").startswith("<")
    if (_PROGRAM.fullmatch(extension) and not is_qt_translation) or _PROGRAM_START.match(start):
        raise DocumentError(f"is a program. Move its messages to a .po or JSON file, {_ANYWAY}")
