"""A document's passages as plain strings, and the document written back from changed ones."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from diacritizer.documents.document import Document
from diacritizer.documents.reader import ReadOptions
from diacritizer.documents.stretch import Stretch
from diacritizer.errors import DiacritizerError
from diacritizer.files import TextSink
from diacritizer.text.alphabet import is_letter, is_mark, to_codes
from diacritizer.text.edits import Edits

_PASSAGE = re.compile(r"[^\s\ufeff](?:[^\r\n]*\S)?")


def passages_of(stretches: Iterable[Stretch]) -> list[str]:
    """Each passage that is not blank, without the spaces around it."""
    return _PASSAGE.findall("".join(stretch.prose for stretch in stretches))


def read_passages(content: bytes, name: str, options: ReadOptions | None = None, encoding: str = "utf-8") -> list[str]:
    """The passages of a file of any format, each on one line. Inline tags and addresses may stand in them.

    Args:
        content: The file's bytes.
        name: The file's name, whose extension gives the format unless the options name one.

    Raises:
        DiacritizerError: The file cannot be read. The message names it and the way forward.
    """
    return passages_of(Document(io.BytesIO(content), Path(name), options or ReadOptions(), encoding).stretches())


def write_passages(
    content: bytes, name: str, passages: Sequence[str], options: ReadOptions | None = None, encoding: str = "utf-8"
) -> bytes:
    """The file with these passages in place of those that `read_passages` gives for the same arguments.

    Raises:
        DiacritizerError: The passages differ from the file's in number, or in more than `edits_between` allows.
    """

    def change(stream: Iterable[Stretch]) -> Iterator[str]:
        stretches = list(stream)
        prose = "".join(stretch.prose for stretch in stretches)
        if (count := len(passages_of(stretches))) != len(passages):
            raise DiacritizerError(f"{name} has {count} passages, and {len(passages)} were given.")
        changed = iter(passages)
        edits, start = edits_between(prose, _PASSAGE.sub(lambda _: next(changed), prose)), 0
        for stretch in stretches:
            yield stretch.edited(edits.within(start, start + len(stretch.prose)))
            start += len(stretch.prose)

    result = io.BytesIO()
    Document(io.BytesIO(content), Path(name), options or ReadOptions(), encoding).write(TextSink(result), change)
    return result.getvalue()


def edits_between(before: str, after: str) -> Edits:
    """The edits that turn one text into another which differs only in diacritics, or in one letter for another.

    Raises `DiacritizerError` if they differ in anything else.

    >>> edits_between("اَكل", "أَكَلَ").apply("اَكل")
    'أَكَلَ'
    """
    old, new = to_codes("\n" + before), to_codes("\n" + after)  # so that every diacritic follows something
    old_bases, new_bases = np.flatnonzero(~is_mark(old)), np.flatnonzero(~is_mark(new))
    if len(old_bases) != len(new_bases):
        raise DiacritizerError("The changed text has gained or lost more than diacritics.")
    respelt = old[old_bases] != new[new_bases]
    if not (is_letter(old[old_bases[respelt]]) & is_letter(new[new_bases[respelt]])).all():
        raise DiacritizerError("The changed text differs in more than diacritics and single letters.")

    # A character's diacritics stay up to the first that differs. The rest are written anew.
    old_owner, new_owner = np.cumsum(~is_mark(old)) - 1, np.cumsum(~is_mark(new)) - 1
    twins = np.minimum(np.arange(len(old)) - old_bases[old_owner] + new_bases[old_owner], len(new) - 1)
    is_twin = (twins - new_bases[old_owner] == np.arange(len(old)) - old_bases[old_owner]) & (new[twins] == old)
    differences = np.cumsum(is_mark(old) & ~(is_twin & (new_owner[twins] == old_owner)))
    kept = np.where(is_mark(old), differences == differences[old_bases[old_owner]], ~respelt[old_owner])
    is_new = np.ones(len(new), bool)
    is_new[twins[kept]] = False
    old_ends = np.append(old_bases[1:], len(old))
    offsets = np.where(is_mark(new), old_ends[new_owner], old_bases[new_owner])[is_new]
    return Edits(offsets - 1, new[is_new], np.flatnonzero(~kept) - 1)
