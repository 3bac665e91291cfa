"""Networks as models of the pipeline, run by onnxruntime."""

from pathlib import Path
from typing import Any

import numpy as np

from diacritizer.modelspec.inputs import Features, features_of
from diacritizer.modelspec.network import NetworkSettings
from diacritizer.runtime.model import IndependentScores, Model, Scores
from diacritizer.schema import from_table
from diacritizer.text.alphabet import Codes, Indices, Labels
from diacritizer.text.features import to_symbols


class Graph:
    """An ONNX graph that runs on one thread."""

    def __init__(self, content: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan for every shape of input
        self._session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
        self._input_names = [given.name for given in self._session.get_inputs()]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def run(self, inputs: dict[str, np.ndarray], *outputs: str) -> list[np.ndarray]:
        return self._session.run(outputs, {name: inputs[name] for name in self._input_names})


class _OnnxModel(Model):
    def __init__(self, path: Path, content: bytes, header: dict[str, Any], graph: Graph) -> None:
        super().__init__(path, content, header)
        self.graph = graph
        self.settings = from_table(NetworkSettings, header["settings"], "settings", stored=True)

    def features(self, codes: Codes, hints: Labels, lengths: Indices) -> Features:
        settings = self.settings
        return features_of(
            to_symbols(codes), hints * settings.given_marks, lengths, settings.window, settings.table_rows
        )


class LineNetwork(_OnnxModel):
    """A network of format 1. Its 8-bit layers scale by their whole input, so it must read one line at a time."""

    def read(self, codes: Codes, hints: Labels, lengths: Indices) -> tuple[Indices, Scores]:
        features = self.features(codes, hints, lengths)
        outputs = [self.graph.run(features.line(number), "probabilities")[0] for number in range(len(lengths))]
        return features.places, IndependentScores(np.concatenate(outputs))
