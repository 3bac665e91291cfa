"""Word documents: the body, tables, text boxes, headers, footers, notes, comments and tracked insertions."""

import re
from collections.abc import Iterator

from diacritizer.documents.archives import Archive
from diacritizer.documents.elements import ElementProse, Role
from diacritizer.documents.reader import DocumentError
from diacritizer.documents.stretch import Stretch
from diacritizer.documents.xml_events import CLOSE, OPEN, TEXT, local_name, xml_events

# A part is known by its root element, since its name is its writer's choice.
_ROOT = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)\s[^<>]*(?:wordprocessingml|drawingml)")
_ROOTS_WITH_PROSE = frozenset(
    ["document", "hdr", "ftr", "footnotes", "endnotes", "comments", "glossaryDocument", "dataModel", "drawing"]
)
_ROLES = {
    **dict.fromkeys(["p", "br", "cr", "tab", "ptab"], Role.BLOCK),
    **dict.fromkeys(["txbxContent", "txBody"], Role.ASIDE),
    **dict.fromkeys(["del", "moveFrom", "rt", "pPrChange", "rPrChange"], Role.HIDDEN),
    **dict.fromkeys(["sym", "noBreakHyphen", "inline"], Role.GAP),
    "oMath": Role.CODE,
}
#: The styles that Word, LibreOffice and Pandoc give to code.
_CODE_STYLES = frozenset(["Code", "HTMLCode", "HTMLPreformatted", "SourceCode", "SourceText", "VerbatimChar"])


def read_parts(archive: Archive) -> Iterator[tuple[str, Stretch]]:
    roots = {
        name: match[1]
        for name in archive.names
        if name.lower().endswith(".xml") and (match := _ROOT.search(archive.head(name)))
    }
    if "document" not in roots.values():
        raise DocumentError("is a zip archive, but not a Word document. Save it from Word as .docx.")
    for name in sorted(roots, key=lambda name: roots[name] != "document"):
        if roots[name] in _ROOTS_WITH_PROSE:
            source = archive.text(name)
            try:
                yield name, read_word_xml(source)
            except DocumentError as error:
                raise DocumentError(f"has a part, {name}, that {error} Save it again from Word.") from None


def read_word_xml(source: str) -> Stretch:
    """A paragraph is one passage across its runs. Deleted text and the instructions of fields are not prose."""
    prose = ElementProse(source)
    path: list[str] = []
    #: The depth of the open run or paragraph that is styled as code.
    code_depth = None
    for kind, first, second in xml_events(source, {*_ROLES, "r", "t", "rStyle", "pStyle"}):
        if kind is OPEN:
            path.append(name := local_name(first))
            if name in _ROLES:
                prose.open(_ROLES[name])
            elif name in ("rStyle", "pStyle") and code_depth is None and not _CODE_STYLES.isdisjoint(second.values()):
                code_depth = len(path) - 1
                prose.open(Role.CODE)
        elif kind is CLOSE:
            if len(path) == code_depth:
                code_depth = None
                prose.close(Role.CODE)
            if (name := path.pop()) in _ROLES:
                prose.close(_ROLES[name])
        elif path and path[-1] == "t":
            prose.text(first, second, kind is TEXT)
    return prose.build()
