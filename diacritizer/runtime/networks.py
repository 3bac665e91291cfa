"""Networks as models of the pipeline, run by onnxruntime."""

import base64
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from diacritizer.modelspec.header import HEAD_KEY
from diacritizer.modelspec.inputs import Features, features_of, history_pairs
from diacritizer.modelspec.network import NetworkSettings
from diacritizer.runtime.model import IndependentScores, Model, Scores
from diacritizer.schema import from_table
from diacritizer.text.alphabet import Codes, Floats, Indices, Labels
from diacritizer.text.features import to_symbols

#: A larger batch fills more lanes, but its arrays outgrow the cache.
_BATCH_CHARACTERS = 40_000
#: So many hypotheses at a time stay in the processor's cache.
_HEAD_ROWS = 384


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
        lines = map(features.alone, range(len(lengths)))
        outputs = [self.graph.run(line.per_step | line.per_word, "probabilities")[0] for line in lines]
        return features.places, IndependentScores(np.concatenate(outputs))


class Network(_OnnxModel):
    """A network that reads a batch of lines. With `whole_words`, a second graph, its head, scores each hypothesis."""

    def __init__(self, path: Path, content: bytes, header: dict[str, Any], graph: Graph) -> None:
        super().__init__(path, content, header, graph)
        self.reads_spelling = self.settings.spelling
        self._head = Graph(base64.b64decode(graph.metadata[HEAD_KEY])) if self.settings.whole_words else None

    def batches(self, lengths: Indices) -> list[Indices]:
        count = -(-lengths.sum() // _BATCH_CHARACTERS)
        order = np.argsort(lengths)  # dealt out in turn, so that each batch has short lines to fill its lanes with
        return [order[first::count] for first in range(count)]

    def read(self, codes: Codes, hints: Labels, lengths: Indices) -> tuple[Indices, Scores]:
        features = self.features(codes, hints, lengths)
        # Only integer products are exact, so a float network reads each line alone.
        quantized = self.header["quantized"]
        batches = [features] if quantized else map(features.alone, range(len(lengths)))
        names = ["context"] if self._head else ["probabilities", "misspelling"][: 1 + self.reads_spelling]
        results = [self.graph.run(batch.batch(quantized and len(lengths) > 1), *names) for batch in batches]
        outputs = results[0] if len(results) == 1 else list(map(np.concatenate, zip(*results, strict=True)))
        return features.places, HeadScores(self._head, *outputs) if self._head else IndependentScores(*outputs)


@dataclass(frozen=True)
class HeadScores:
    """Only the network's last layer depends on the labels chosen so far, so only it runs for each hypothesis."""

    head: Graph
    #: (steps, hidden units)
    context: Floats

    def probabilities(self, steps: Indices, history: Labels) -> Floats:
        return self._run("probabilities", steps, history)

    def misspelling(self, steps: Indices, history: Labels) -> Floats:
        return self._run("misspelling", steps, history)

    def _run(self, output: str, steps: Indices, history: Labels) -> Floats:
        pairs, results = history_pairs(history), []
        for first in range(0, max(len(steps), 1), _HEAD_ROWS):
            rows = slice(first, first + _HEAD_ROWS)
            results += self.head.run(
                {"context": self.context.take(steps[rows], axis=0), "history": pairs[:, rows]}, output
            )
        return results[0] if len(results) == 1 else np.concatenate(results)
