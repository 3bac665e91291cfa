"""Checksums and format versions of what we store."""

import hashlib
from pathlib import Path
from typing import Any

from diacritizer.errors import DiacritizerError


def sha256(content: str | bytes) -> str:
    """The checksum in hexadecimal. Text is taken as UTF-8."""
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def check_format(path: Path, kind: str, version: Any, newest: int) -> None:
    """Raise DiacritizerError unless `version`, read from the `kind` of file at `path`, is one that we can read."""
    if type(version) is not int or version < 1:
        raise DiacritizerError(f"{path} is not a diacritizer {kind}: it has no format version.")
    if version > newest:
        raise DiacritizerError(
            f"{path} is a {kind} of format {version}, and this version reads up to {newest}. Upgrade diacritizer."
        )
