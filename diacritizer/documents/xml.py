"""XML of any vocabulary: the text of its elements. Names, attributes, identifiers and code stay as they are."""

import re
from collections.abc import Iterable, Iterator

from diacritizer.documents.docx import read_word_xml
from diacritizer.documents.elements import BLOCK_ELEMENTS, CODE_ELEMENTS, STYLE_ELEMENTS, ElementProse, Role
from diacritizer.documents.reader import DocumentError, ReadOptions, whole_text
from diacritizer.documents.stretch import Stretch
from diacritizer.documents.xml_events import CLOSE, OPEN, TEXT, local_name, xml_events

_NOT_PROSE = re.compile(
    r"(?:.*[_-])?(?:id|identifier|guid|key|slug|url|uri|href|src|path|file|filename|script|style|pre|programlisting)"
)
#: In a file of translations the source is the key by which a translation is found.
_TRANSLATIONS = frozenset(["ts", "xliff"])
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_NOT_BLANK = re.compile(r"\S")


def read(chunks: Iterable[str], options: ReadOptions) -> Iterator[Stretch]:
    source = whole_text(chunks)
    try:
        names, has_own_text = _survey(source)
    except DocumentError as error:
        raise DocumentError(f"{error} Mend it, or read it with --format text.") from None
    for field in options.fields:
        if field not in names and field not in map(local_name, names):
            raise DocumentError(f"has no element {field!r}. It has {', '.join(sorted(names)[:20])}.")
    if "w:t" in names and not options.fields:
        yield read_word_xml(source)
    else:
        yield _read_elements(source, options.fields, has_own_text, not _TRANSLATIONS.isdisjoint(map(str.lower, names)))


def _survey(source: str) -> tuple[set[str], set[int]]:
    """The elements' names, and the numbers of those with text of their own. The top of the file is number 0."""
    names, has_own_text, path, count = set(), set(), [0], 0
    for kind, first, second in xml_events(source):
        if kind is OPEN:
            names.add(first)
            count += 1
            path.append(count)
        elif kind is CLOSE:
            path.pop()
        elif _NOT_BLANK.search(source, first, second):
            has_own_text.add(path[-1])
    return names, has_own_text


def _read_elements(source: str, fields: tuple[str, ...], has_own_text: set[int], is_translation: bool) -> Stretch:
    prose, count = ElementProse(source), 0
    # For each open element: its role, whether it holds a sentence or stands in one, and whether its text is wanted.
    path = [(Role.BLOCK, 0 in has_own_text, not fields)]
    for kind, first, second in xml_events(source):
        _, in_sentence, is_wanted = path[-1]
        if kind is OPEN:
            count += 1
            if first in fields or local_name(first) in fields:
                role, is_wanted = Role.BLOCK, True
            else:
                role = _role(local_name(first).lower(), in_sentence, is_translation) if is_wanted else Role.BLOCK
            path.append((role, count in has_own_text or (in_sentence and role is Role.INLINE), is_wanted))
            prose.open(role)
        elif kind is CLOSE:
            prose.close(path.pop()[0])
        elif is_wanted:
            for blank_line in _BLANK_LINE.finditer(source, first, second):
                prose.text(first, blank_line.start(), kind is TEXT)
                prose.end_passage()
                first = blank_line.end()
            prose.text(first, second, kind is TEXT)
    return prose.build()


def _role(name: str, in_sentence: bool, is_translation: bool) -> Role:
    if name in CODE_ELEMENTS:
        return Role.CODE if in_sentence else Role.HIDDEN
    if _NOT_PROSE.fullmatch(name) or (is_translation and name == "source"):
        return Role.HIDDEN
    if name in ("note", "footnote", "fn"):
        return Role.ASIDE
    if name in ("lb", "pb", "w"):  # where a printed line or page ended, and a word of a tagged corpus
        return Role.GAP
    if name in STYLE_ELEMENTS or (in_sentence and name not in BLOCK_ELEMENTS):
        return Role.INLINE
    return Role.BLOCK
