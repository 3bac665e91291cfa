"""Read and mark a source through a format without a model."""

import io
import zipfile

import numpy as np

from diacritizer.documents.formats import choose_format
from diacritizer.documents.reader import ReadOptions
from diacritizer.text.alphabet import FATHA, is_letter, to_codes
from diacritizer.text.edits import Edits


def stretches(source, format, chunk_size=None, **options):
    size = chunk_size or len(source) or 1
    chunks = [source[start : start + size] for start in range(0, len(source), size)]
    result = list(choose_format(format).load()(chunks, ReadOptions(**options)))
    assert "".join(stretch.source for stretch in result) == source
    return result


def passages(source, format, chunk_size=None, **options):
    """Each passage that is not blank, with single spaces."""
    prose = "".join(stretch.prose for stretch in stretches(source, format, chunk_size, **options))
    return [" ".join(line.split()) for line in prose.splitlines() if line.strip()]


def fatha_after_each_letter(prose):
    offsets = np.flatnonzero(is_letter(to_codes(prose))) + 1
    return Edits(offsets, to_codes(FATHA * len(offsets)))


def with_fathas(source, format, chunk_size=None, **options):
    """The source with a fatha on each letter that the format takes for prose."""
    parts = stretches(source, format, chunk_size, **options)
    return "".join(stretch.edited(fatha_after_each_letter(stretch.prose)) for stretch in parts)


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part, zipfile.ZIP_STORED if name == "mimetype" else method)
    return content.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
