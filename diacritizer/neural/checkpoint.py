"""A training run's whole state in one NumPy archive, the same on every device."""

import json
import zipfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.files import atomic_file, check_format

FORMAT = 1
Arrays = dict[str, np.ndarray]


@dataclass
class TrainingState:
    """How far training has come. Batches are drawn from the seed and these numbers alone."""

    #: A checksum of the settings and the text, so that nothing else resumes from here.
    fingerprint: str
    #: One entry for each finished epoch.
    curve: list[dict] = field(default_factory=list)
    batch: int = 0
    loss_sum: float = 0.0
    seconds: float = 0.0


def save_checkpoint(path: Path, position: TrainingState, state: Arrays, best: Arrays) -> None:
    arrays = {f"state/{name}": value for name, value in state.items()}
    arrays |= {f"best/{name}": value for name, value in best.items()}
    arrays["position"] = np.array(json.dumps({"format": FORMAT, **asdict(position)}))
    with atomic_file(path) as stream:
        np.savez(stream, **arrays)


def load_checkpoint(path: Path) -> tuple[TrainingState, Arrays, Arrays]:
    try:
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
        position = json.loads(str(arrays["position"]))
    except (zipfile.BadZipFile, ValueError, KeyError, EOFError) as error:
        raise DiacritizerError(f"{path} is damaged. Delete it to train from the start.") from error
    check_format(path, "checkpoint", position.pop("format", None), FORMAT)
    state, best = (
        {name.removeprefix(group): value for name, value in arrays.items() if name.startswith(group)}
        for group in ("state/", "best/")
    )
    return TrainingState(**position), state, best
