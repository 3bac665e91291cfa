"""HTK's master label files."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from diacritizer.errors import DiacritizerError
from diacritizer.files import split_lines
from diacritizer.scoring.alignment import Alignment, align_labels

HEADER = "#!MLF!#"
_LABEL_LINE = re.compile(r"(?:\d+\s+){0,2}(\S+)")


def is_mlf(text: str) -> bool:
    return text.lstrip().startswith(HEADER)


def format_mlf(sentences: Mapping[str, Sequence[str]], extension: str = "lab") -> str:
    entries = ([f'"*/{name}.{extension}"', *labels, "."] for name, labels in sentences.items())
    return "\n".join([HEADER, *(line for entry in entries for line in entry)]) + "\n"


def parse_mlf(text: str, source: str = "The label file") -> dict[str, list[str]]:
    """Each sentence's labels by its base name, without times or scores."""
    if not is_mlf(text):
        raise DiacritizerError(f"{source} does not begin with {HEADER}.")
    sentences: dict[str, list[str]] = {}
    name = None
    for number, line in enumerate(map(str.strip, split_lines(text)), 1):
        if not line or line == HEADER:
            continue
        if (name is None) != (len(line) > 1 and line[0] == line[-1] == '"'):
            wanted = "a name in double quotes" if name is None else "a label or a closing full stop"
            raise DiacritizerError(f"{source}, line {number}: expected {wanted}.")
        if name is None:
            name = PurePosixPath(line[1:-1].replace("\\", "/")).stem
            if name in sentences:
                raise DiacritizerError(f"{source}, line {number}: the sentence {name} comes twice.")
            sentences[name] = []
        elif line == ".":
            name = None
        elif found := _LABEL_LINE.match(line):
            sentences[name].append(found[1])
    if name is not None:
        raise DiacritizerError(f"{source} ends inside the sentence {name}: it is cut short.")
    return sentences


def align_mlfs(reference: Mapping[str, Sequence[str]], output: Mapping[str, Sequence[str]]) -> Alignment:
    """As in HResults, the reference may hold more sentences than were recognised."""
    if not output:
        raise DiacritizerError("The recognised label file holds no sentences.")
    for name in output:
        if name not in reference:
            raise DiacritizerError(f"The sentence {name} is not in the reference label file.")
    return align_labels([reference[name] for name in output], list(output.values()))
