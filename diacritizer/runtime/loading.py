"""Open a model file: find it, check it, and hand it to the loader that its header names."""

import json
from collections.abc import Callable
from pathlib import Path

from diacritizer.errors import DiacritizerError
from diacritizer.files import RUN_RECORD, sha256
from diacritizer.modelspec import header as spec
from diacritizer.runtime.hmm import HmmModel
from diacritizer.runtime.model import Model
from diacritizer.runtime.networks import Graph, LineNetwork, Network

BUNDLED_MODEL = Path(__file__).with_name("model.onnx")
#: What a run's folder calls its model.
NETWORK_FILE, HMM_FILE = "model.onnx", "model.hmm.json"
#: By the kind of model and the version of its features.
LOADERS: dict[tuple[str, int], Callable[..., Model]] = {
    (spec.NETWORK, 1): Network,
    (spec.LINE_NETWORK, 1): LineNetwork,
    (spec.HMM, 1): HmmModel,
}
#: An ONNX file cannot be larger.
_MOST_BYTES = 2**31
_REMEDY = "Give a model file or the folder of a finished run, or none for the bundled model."


def load_model(path: str | Path | None = None) -> Model:
    """Load a model file, the model in a run's folder, or by default the bundled model.

    Raises:
        DiacritizerError: if there is no model there, or it is damaged or of a newer format.
    """
    file = model_file(path)
    content = file.read_bytes()
    _require_recorded_checksum(file, content)
    return parse_model(file, content)


def model_file(path: str | Path | None) -> Path:
    path = BUNDLED_MODEL if path is None else Path(path)
    if path.is_dir():
        path = next((path / name for name in (NETWORK_FILE, HMM_FILE) if (path / name).exists()), path)
    if not path.is_file() or path.stat().st_size > _MOST_BYTES:
        raise DiacritizerError(f"There is no model at {path}. {_REMEDY}")
    return path


def parse_model(path: Path, content: bytes) -> Model:
    """The model that `content` holds. `path` names it in messages."""
    try:
        graphs = [] if content.startswith(b"{") else [Graph(content)]
        stored = json.loads(graphs[0].metadata.get(spec.HEADER_KEY, "{}") if graphs else content)
        header = spec.read_header(path, stored)
        if (header["kind"], header["features"]) not in LOADERS:
            raise DiacritizerError(f"{path} holds a kind of model that this version cannot run. Upgrade diacritizer.")
        if header["kind"] == spec.NETWORK and not spec.has_right_checksum(content):
            raise DiacritizerError(f"{path} has changed since it was written: its checksum is wrong. Copy it again.")
        return LOADERS[header["kind"], header["features"]](path, content, header, *graphs)
    except DiacritizerError as error:
        raise error if str(path) in str(error) else DiacritizerError(f"{path} is damaged: {error}") from None
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # onnxruntime's exceptions share no narrower base
        raise DiacritizerError(
            f"{path} is cut short, damaged, too new or not a model. Copy it again. {_REMEDY}"
        ) from error


def _require_recorded_checksum(file: Path, content: bytes) -> None:
    """A model inside a run's folder must be the one that the run recorded."""
    try:
        recorded = json.loads(file.with_name(RUN_RECORD).read_bytes())["files"][file.name]
    except (OSError, ValueError, KeyError, TypeError):
        return  # there is no record of this file, and `check` is the command that reports a damaged one
    if recorded != sha256(content):
        raise DiacritizerError(f"{file} has changed since its run: its checksum is wrong. Restore it from a copy.")
