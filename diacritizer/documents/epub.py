"""EPUB books: the pages and the table of contents. The package's metadata stays as it is."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from diacritizer.documents import html, xml
from diacritizer.documents.archives import Archive
from diacritizer.documents.reader import DocumentError, Reader, ReadOptions
from diacritizer.documents.stretch import Stretch
from diacritizer.documents.xml_events import OPEN, local_name, xml_events

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
_READERS: dict[str, Reader] = {
    "application/xhtml+xml": html.read,
    "text/html": html.read,
    "application/x-dtbncx+xml": xml.read,
}


def read_parts(archive: Archive) -> Iterator[tuple[str, Stretch]]:
    if _CONTAINER not in archive.names:
        raise DocumentError(f"is a zip archive, but not an EPUB: it has no {_CONTAINER}. Export the book again.")
    pages = _pages(archive)
    if not pages:
        raise DocumentError("is damaged: it holds none of its pages. Export the book again.")
    if _ENCRYPTION in archive.names:
        encrypted = {unquote(cipher.get("URI", "")) for cipher in _elements(archive, _ENCRYPTION, "CipherReference")}
        if not encrypted.isdisjoint(pages):
            raise DocumentError("is protected by DRM. Use a copy that is not encrypted.")
    for name, read in pages.items():
        source = archive.text(name)
        try:
            (stretch,) = read([source], ReadOptions())
        except DocumentError:
            raise DocumentError(f"has a part, {name}, that is not well-formed XML. Export the book again.") from None
        yield name, stretch


def _pages(archive: Archive) -> dict[str, Reader]:
    """The parts that hold prose, in reading order, each with its reader."""
    pages = {}
    for rootfile in _elements(archive, _CONTAINER, "rootfile"):
        if rootfile.get("media-type", "application/oebps-package+xml") != "application/oebps-package+xml":
            continue
        package = rootfile.get("full-path", "")
        spine = {item.get("idref"): place for place, item in enumerate(_elements(archive, package, "itemref"))}
        for item in sorted(_elements(archive, package, "item"), key=lambda item: spine.get(item.get("id"), len(spine))):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(item.get("href", ""))))
            if item.get("media-type") in _READERS and name in archive.names:
                pages[name] = _READERS[item["media-type"]]
    return pages


def _elements(archive: Archive, part: str, name: str) -> list[dict[str, str]]:
    """The attributes of each element of this name."""
    events = xml_events(archive.text(part))
    try:
        return [attributes for kind, element, attributes in events if kind is OPEN and local_name(element) == name]
    except DocumentError as error:
        raise DocumentError(f"has a part, {part}, that {error} Export the book again.") from None
