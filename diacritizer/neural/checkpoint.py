"""A training run's whole state in one NumPy archive, the same on every device."""

import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.files import atomic_file, check_format, sha256
from diacritizer.identity import Identity
from diacritizer.neural.examples import Examples
from diacritizer.neural.settings import STORAGE, NetworkSettings, TrainingSettings
from diacritizer.schema import from_table

FORMAT = 2
Arrays = dict[str, np.ndarray]
# Format 1 knew these settings, and hashed how Python printed them.
_FORMAT_1_SETTINGS = {
    "NetworkSettings": "cell width depth direction window vector_size hidden given_marks words",
    "WordSettings": "width depth vector_size table_rows summary_size learning_rate dropout",
    "TrainingSettings": "epochs patience batch_characters learning_rate misspelling layers precision threads int8",
}


@dataclass
class TrainingState:
    """How far training has come. Batches are drawn from the seed and these numbers alone."""

    #: Of the stages begun so far, so that nothing else resumes from here.
    identity: Identity | None = None
    #: What format 1 had in its place: one checksum of the settings and the training text.
    fingerprint: str = ""
    #: The stage under way, from 1, and whether it has ended.
    stage: int = 1
    stage_ended: bool = False
    #: One entry for each finished epoch.
    curve: tuple[dict[str, Any], ...] = ()
    #: The batches of this epoch that are done, with their loss and time.
    batch: int = 0
    loss_sum: float = 0.0
    seconds: float = 0.0


def save_checkpoint(path: Path, state: TrainingState, variables: Arrays, best: Arrays) -> None:
    arrays = {f"state/{name}": value for name, value in variables.items()}
    arrays |= {f"best/{name}": value for name, value in best.items()}
    identity = state.identity and state.identity.as_dict()
    arrays["position"] = np.array(json.dumps({"format": FORMAT, **asdict(state), "identity": identity}))
    with atomic_file(path) as stream:
        np.savez(stream, **arrays)


def load_checkpoint(path: Path) -> tuple[TrainingState, Arrays, Arrays]:
    """The state, the weights with the optimiser's memory, and the best weights of this stage."""
    with _archive(path) as archive:
        variables, best = (
            {name.removeprefix(group): archive[name] for name in archive if name.startswith(group)}
            for group in ("state/", "best/")
        )
    return load_state(path), variables, best


def load_state(path: Path) -> TrainingState:
    with _archive(path) as archive:
        stored = json.loads(str(archive["position"]))
        version = stored["format"]
    check_format(path, "checkpoint", version, FORMAT)
    with _archive(path):
        return from_table(TrainingState, stored, stored=True)


def require_own(path: Path, identity: Identity, fingerprint: Callable[[], str]) -> None:
    """Refuse the checkpoint of another run. `fingerprint` is called only for one of format 1."""
    state = load_state(path)
    if state.identity:
        identity.require_same(state.identity, str(path), ignored=STORAGE)
    elif state.fingerprint != fingerprint():
        raise DiacritizerError(f"{path} was made with other settings or text. Restore them, or name another folder.")


@contextmanager
def _archive(path: Path) -> Iterator[Any]:
    try:
        with np.load(path, allow_pickle=False) as archive:
            yield archive
    except (zipfile.BadZipFile, ValueError, KeyError, TypeError, EOFError) as error:
        raise DiacritizerError(f"{path} is damaged. Delete it to train from the start.") from error


def format_1_fingerprint(network: NetworkSettings, training: TrainingSettings, seed: int, examples: Examples) -> str:
    """A setting that format 1 lacked leaves it as it was while that setting has its default."""

    def printed(settings: Any) -> str:
        if (kind := type(settings).__name__) not in _FORMAT_1_SETTINGS:
            return repr(settings)
        known, defaults = _FORMAT_1_SETTINGS[kind].split(), vars(type(settings)())
        shown = [name for name, value in vars(settings).items() if name in known or value != defaults[name]]
        return f"{kind}({', '.join(f'{name}={printed(getattr(settings, name))}' for name in shown)})"

    training = replace(training, threads=0, layers="fused", int8=False, int4_table=False)
    return sha256(f"({printed(network)}, {printed(training)}, {seed})".encode() + examples.to_bytes())
