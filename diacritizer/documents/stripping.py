"""Take the diacritics out of a document's prose."""

from collections.abc import Iterable, Iterator

import numpy as np

from diacritizer.documents.formats import PLAIN_TEXT, Format, choose_format
from diacritizer.documents.markup import hide_markup
from diacritizer.documents.reader import ReadOptions
from diacritizer.documents.stretch import Stretch
from diacritizer.documents.strings import string_stretches
from diacritizer.text import marks
from diacritizer.text.alphabet import is_mark, to_codes
from diacritizer.text.edits import Edits


def strip(text: str, *, format: str | None = None, fields: str | Iterable[str] = ()) -> str:
    """Remove the eight diacritics U+064B to U+0652, and nothing else.

    Args:
        format: The text's format, such as "html". Only its prose then changes. Plain text loses all its diacritics.
        fields: The columns, keys or elements to change, in a format that has them.

    Raises:
        DiacritizerError: The text is not in this format.

    >>> strip("كَتَبَ Ali")
    'كتب Ali'
    """
    if format is None and not fields:
        return marks.strip(text)
    stretches = string_stretches(text, ReadOptions.of(format or PLAIN_TEXT.name, fields, wrapped=False))
    return "".join(strip_stretches(stretches, choose_format(format)))


def strip_stretches(stretches: Iterable[Stretch], format: Format) -> Iterator[str]:
    for stretch in stretches:
        if format is PLAIN_TEXT:
            yield marks.strip(stretch.source)
        else:
            yield stretch.edited(Edits(removed=np.flatnonzero(is_mark(to_codes(hide_markup(stretch.prose))))))
