"""Decide whether a folder's contents are this run's own, so that `--resume` never takes over another's."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from diacritizer.errors import DiacritizerError
from diacritizer.files import CHECKPOINT, write_json
from diacritizer.identity import Identity, defaults_of, flattened
from diacritizer.neural import checkpoint
from diacritizer.neural.examples import Examples
from diacritizer.neural.settings import STORAGE
from diacritizer.runs.data import input_checksums, load_split
from diacritizer.runs.settings import RunSettings
from diacritizer.runtime.loading import HMM_FILE, load_model
from diacritizer.schema import from_table
from diacritizer.text.spelling import known_labels, regularized

#: An unfinished run's identity, for the time before it has a checkpoint.
MARKER = ".identity.json"


def identity_of(settings: RunSettings) -> Identity:
    defaults = defaults_of(settings.tables() | {"sources": None, "stages": None})
    for name in ("sources", "stages"):
        defaults[name] = defaults_of(settings.tables().get(name, {}))
    return Identity(dict(flattened(settings.record())), input_checksums(settings), dict(flattened(defaults)))


def recorded_identity(record: dict[str, Any]) -> Identity:
    """Of a finished run's record, or of a model's provenance."""
    return Identity(dict(flattened(record["settings"])), record["data"]["sources"])


def mark_as_begun(folder: Path, settings: RunSettings) -> None:
    write_json(folder / MARKER, identity_of(settings.through_stage(1)).as_dict())


def require_own_folder(folder: Path, settings: RunSettings) -> None:
    """Stages that have not begun may still be changed, added or dropped."""
    if (path := folder / CHECKPOINT).exists():
        if settings.hmm:
            raise DiacritizerError(f"{folder} holds a stopped network, and not an HMM. Name another folder with -o.")
        begun = settings.through_stage(checkpoint.load_state(path).stage)
        checkpoint.require_own(path, identity_of(begun), lambda: _format_1_fingerprint(settings))
    elif stored := _stored_identity(folder):
        identity_of(settings.through_stage(1)).require_same(stored, f"The stopped run in {folder}", ignored=STORAGE)
    else:
        raise DiacritizerError(f"{folder} is not empty, and holds no stopped run. Name another folder with -o.")


def _stored_identity(folder: Path) -> Identity | None:
    with suppress(OSError, ValueError):
        return from_table(Identity, json.loads((folder / MARKER).read_bytes()), stored=True)
    with suppress(ValueError, KeyError):  # format 1 left no marker, but an HMM says what it was trained on
        return recorded_identity(load_model(folder / HMM_FILE).header["provenance"])
    return None


def _format_1_fingerprint(settings: RunSettings) -> str:
    lines = load_split(settings.data)[0].train
    if settings.stages or settings.sources or settings.init_from:
        return ""
    if settings.data.convention:  # which then wrote helping vowels on من and عن alone
        examples = Examples.labelled(
            lines, lambda codes, given: (codes, known_labels(codes, regularized(codes, given)))
        )
    else:
        examples = Examples.from_lines(lines)
    return checkpoint.format_1_fingerprint(settings.network, settings.training, settings.seed, examples)
