"""Open a model file. Whatever it holds, it turns characters into label probabilities."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.files import check_format
from diacritizer.hmm.features import EDGE, observe
from diacritizer.hmm.model_file import import_hmm
from diacritizer.modelspec.header import HEADER_KEY, MODEL_FORMAT
from diacritizer.modelspec.inputs import features_of
from diacritizer.text.alphabet import LABELS, Codes, Floats, Indices, Labels, spans_to_places
from diacritizer.text.features import to_symbols
from diacritizer.text.khorsheed import LABEL_OF_MODEL

BUNDLED_MODEL = Path(__file__).with_name("model.onnx")
#: What a run's folder calls its model.
NETWORK_FILE, HMM_FILE = "model.onnx", "model.hmm.json"


class Model:
    #: The format version, labels, settings and provenance.
    header: dict[str, Any]
    path: Path

    def probabilities(self, codes: Codes, given: Labels, windows: Indices) -> Floats:
        """For each character in a window's core, a probability for each label; zeros elsewhere."""
        starts, ends, core_starts, core_ends = windows.T
        places, lengths = spans_to_places(starts, ends - starts), ends - starts
        in_core = (places >= np.repeat(core_starts, lengths)) & (places < np.repeat(core_ends, lengths))
        found = np.zeros((len(codes), len(LABELS)), np.float32)
        if len(windows):
            steps, values = self._read(codes[places], given[places], lengths)
            found[places[steps[in_core[steps]]]] = values[in_core[steps]]
        return found

    def _read(self, codes: Codes, given: Labels, lengths: Indices) -> tuple[Indices, Floats]:
        """For lines that lie end to end: the places that get a label, and their probabilities."""
        raise NotImplementedError


class NetworkModel(Model):
    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan for every length of line
        self._session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
        self.path = path
        self._input_names = [given.name for given in self._session.get_inputs()]
        self.header = _checked(
            path, json.loads(self._session.get_modelmeta().custom_metadata_map.get(HEADER_KEY, "{}"))
        )

    def _read(self, codes: Codes, given: Labels, lengths: Indices) -> tuple[Indices, Floats]:
        settings = self.header["settings"]
        table_rows = settings["words"]["table_rows"] if settings["words"] else 0
        symbols = to_symbols(codes, self.header["alphabet"])
        features = features_of(symbols, given * settings["given_marks"], lengths, settings["window"], table_rows)
        # One line at a time: 8-bit layers scale by their whole input, so a batch would let lines sway each other.
        lines = map(features.line, range(len(lengths)))
        outputs = [self._session.run(None, {name: line[name] for name in self._input_names})[0] for line in lines]
        return features.places, np.concatenate(outputs)


class HmmModel(Model):
    def __init__(self, path: Path) -> None:
        self.header = _checked(path, json.loads(path.read_bytes()))
        self.path, self.recogniser = path, import_hmm(self.header)

    def _read(self, codes: Codes, given: Labels, lengths: Indices) -> tuple[Indices, Floats]:
        starts = np.cumsum(lengths) - lengths
        observed = [observe(codes[start : start + length]) for start, length in zip(starts, lengths, strict=True)]
        sentences = [symbols for symbols, _ in observed]
        shares = self.recogniser.best_path_shares(*sentences)[np.concatenate(sentences) != EDGE]
        # Two models stand for no mark. The better one counts, so that the likeliest label is still Viterbi's.
        values = np.stack(
            [shares[:, label == LABEL_OF_MODEL].max(axis=1, initial=0) for label in range(len(LABELS))], axis=1
        )
        places = np.concatenate([start + places for start, (_, places) in zip(starts, observed, strict=True)])
        return places, (values / values.sum(axis=1, keepdims=True)).astype(np.float32)


def load_model(path: str | Path | None = None) -> Model:
    """A model file, a run's folder, or by default the bundled model."""
    path = BUNDLED_MODEL if path is None else Path(path)
    if path.is_dir():
        path = next((path / name for name in (NETWORK_FILE, HMM_FILE) if (path / name).exists()), path)
    remedy = "Give a model file or the folder of a finished run, or none for the bundled model."
    if not path.is_file():
        raise DiacritizerError(f"There is no model at {path}. {remedy}")
    with open(path, "rb") as stream:
        kind = HmmModel if stream.read(1) == b"{" else NetworkModel
    try:
        return kind(path)
    except (DiacritizerError, ImportError):
        raise
    except Exception as error:  # onnxruntime's exceptions share no narrower base
        raise DiacritizerError(
            f"{path} is cut short, damaged, too new or not a model. Copy it again. {remedy}"
        ) from error


def _checked(path: Path, header: dict[str, Any]) -> dict[str, Any]:
    check_format(path, "model", header.get("format"), MODEL_FORMAT)
    return header
