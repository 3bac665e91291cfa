"""HTK's master label files (MLF)."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from diacritizer.errors import DiacritizerError
from diacritizer.files import join_lines, split_lines
from diacritizer.scoring.alignment import Alignment, align_labels
from diacritizer.scoring.htk_strings import STRING, escape, quote, unquote

Sentences = Mapping[str, Sequence[str]]
HEADER, _NEXT_ALTERNATIVE, _END = "#!MLF!#", "///", "."
_LABEL_LINE = re.compile(rf"(?:\d+[ \t]+){{0,2}}({STRING})")
# A label may be in double quotes too, so inside a sentence only a file's name shows that a full stop is missing.
_FILE_NAME = re.compile(r'"\*/.*"|".*\.(?:lab|rec)"')
_ESCAPED_NAME = re.compile(r'"(?:[^\\]|\\[\\"]|\\3[0-7]{2}|(?<=\\[23][0-7]{2})\\2[0-7]{2})*"')


def is_mlf(text: str) -> bool:
    return text.lstrip().startswith(HEADER)


def format_mlf(sentences: Sentences, extension: str = "lab") -> str:
    """The text of a label file, quoted so that HTK reads any label as it was given.

    Args:
        sentences: Each sentence's labels, by its base name.
        extension: By HTK's custom, `lab` for a reference and `rec` for a recogniser's output.
    """
    entries = ([quote(f"*/{name}.{extension}"), *map(escape, labels), _END] for name, labels in sentences.items())
    return join_lines([HEADER, *(line for entry in entries for line in entry)])


def parse_mlf(text: str, source: str = "The label file", encoding: str = "utf-8") -> dict[str, list[str]]:
    """Each sentence's labels by its base name, without times or scores. Of an N-best list, the first is kept.

    Args:
        text: The whole label file.
        source: What to call the file in an error.
        encoding: That of the bytes which HTK has written as octal escapes.

    Raises:
        DiacritizerError: If the file is malformed or cut short, or names a sentence twice.
    """
    if not is_mlf(text):
        raise DiacritizerError(f"{source} does not begin with {HEADER}.")
    sentences: dict[str, list[str]] = {}
    name: str | None = None
    labels: list[str] = []
    for number, line in enumerate(map(str.strip, split_lines(text)), 1):
        if not line or line == HEADER:
            continue
        try:
            if name is None:
                name = _base_name(line, encoding)
                if name in sentences:
                    raise ValueError(f"the sentence {name!r} comes twice")
                labels = sentences[name] = []
            elif line == _END:
                name = None
            elif line == _NEXT_ALTERNATIVE:
                labels = []  # read like the first, but not kept
            elif (fields := _LABEL_LINE.match(line)) and not _FILE_NAME.fullmatch(line):
                labels.append(unquote(fields[1], encoding))
            else:
                raise ValueError("expected a label or a closing full stop")
        except UnicodeError as error:
            raise DiacritizerError(
                f"{source}, line {number}: the octal escapes are not {encoding}. Name their encoding, such as cp1256."
            ) from error
        except ValueError as error:
            raise DiacritizerError(f"{source}, line {number}: {error}.") from error
    if name is not None:
        raise DiacritizerError(f"{source} ends inside the sentence {name!r}: it is cut short.")
    return sentences


def align_mlfs(reference: Sentences, output: Sentences) -> Alignment:
    """Align the sentences of the same name. As in HResults, one that the output lacks is left out, with a note.

    Raises:
        DiacritizerError: If the output is empty, or has a sentence that the reference lacks.
    """
    if not output:
        raise DiacritizerError("The recognised label file holds no sentences.")
    for name in output:
        if name not in reference:
            raise DiacritizerError(f"The sentence {name} is not in the reference label file.")
    alignment = align_labels([reference[name] for name in output], list(output.values()))
    if not (missing := [name for name in reference if name not in output]):
        return alignment
    note = (
        f"The output lacks {len(missing):,} of the reference's {len(reference):,} sentences, "
        f"which are not scored. The first is {missing[0]!r}."
    )
    return replace(alignment, notes=(note,))


def _base_name(line: str, encoding: str) -> str:
    if not (len(line) > 1 and line[0] == line[-1] == '"'):
        raise ValueError("expected a name in double quotes")
    # Scripts on Windows write paths whose backslashes part folders and escape nothing.
    path = unquote(line, encoding) if _ESCAPED_NAME.fullmatch(line) else line[1:-1]
    return PurePosixPath(path.replace("\\", "/")).stem
