"""Write a network as one ONNX file. docs/formats.md describes the file."""

import base64
import json
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import onnx

from diacritizer.modelspec import header as spec
from diacritizer.modelspec.inputs import features_of, history_pairs, label_history
from diacritizer.neural.augmentation import hints, word_edges
from diacritizer.neural.conversion import FloatConverter, IntegerConverter
from diacritizer.neural.examples import Examples
from diacritizer.neural.layers import Layer
from diacritizer.neural.network import Network
from diacritizer.neural.settings import TrainingSettings
from diacritizer.neural.stack import lasagne
from diacritizer.runtime.networks import Graph
from diacritizer.text.alphabet import Floats
from diacritizer.text.features import ALPHABET
from diacritizer.text.labelsets import only_member

#: How much text the fixed scales are fitted on.
SAMPLE_CHARACTERS = 30_000


def export(
    network: Network, temperature: float, provenance: dict[str, Any], storage: TrainingSettings, sample: Examples
) -> bytes:
    """`storage` says which weights to quantize, and `sample` is text like that which the model will read."""
    table_bits = 4 if storage.int4_table else 8 if storage.int8 else 32
    quantized = storage.int8 and network.settings.cell == "lstm"
    new_converter: Any = partial(FloatConverter, table_bits)
    if quantized:
        new_converter = partial(IntegerConverter, table_bits, _activations(network, sample))

    converter, metadata = new_converter(), {}
    if network.context:
        model = converter.graph.model([converter.graph.named(converter.value_of(network.context), "context")])
        converter = new_converter()
        converter.values[network.context] = converter.graph.input("context", np.float32, 2)
        metadata[spec.HEAD_KEY] = base64.b64encode(
            _scoring(converter, network, temperature).SerializeToString()
        ).decode()
    else:
        model = _scoring(converter, network, temperature)
    header = spec.model_header(spec.NETWORK, asdict(network.settings), provenance)
    header |= {"alphabet": ALPHABET, "temperature": temperature, "quantized": quantized}
    metadata |= {spec.HEADER_KEY: json.dumps(header, ensure_ascii=False), spec.CHECKSUM_KEY: "0" * spec.CHECKSUM_DIGITS}
    onnx.helper.set_model_props(model, metadata)
    onnx.checker.check_model(model)
    # Metadata comes last in the file, and the checksum last in the metadata.
    return spec.with_checksum(model.SerializeToString())


def _scoring(converter: FloatConverter, network: Network, temperature: float) -> onnx.ModelProto:
    graph = converter.graph
    shares = graph.node(
        "Softmax", graph.node("Mul", converter.value_of(network.logits), np.float32(1 / temperature)), axis=1
    )
    if not network.settings.spelling:
        return graph.model([graph.named(shares, "probabilities")])
    right, wrong = graph.nodes(2, "Split", shares, axis=1)
    both = graph.named(graph.node("Add", right, wrong), "probabilities")
    return graph.model([both, graph.named(graph.node("Div", wrong, both), "misspelling")])


def _activations(network: Network, examples: Examples) -> dict[Layer, Floats]:
    """Every layer's float output on some of the lines, a few of which show hints."""
    settings, rng = network.settings, np.random.default_rng(0)
    order = rng.permutation(len(examples))
    sample = examples.take(order[: np.searchsorted(np.cumsum(examples.lengths[order]), SAMPLE_CHARACTERS) + 1])
    given = hints(sample, np.zeros(len(sample), bool), rng) * settings.given_marks
    features = features_of(sample.symbols, given, sample.lengths, settings.window, settings.table_rows)
    inputs = features.batch()
    if settings.whole_words:
        history = label_history(only_member(sample.targets), word_edges(sample)[0])
        inputs["history"] = history_pairs(history[features.places])

    converter = FloatConverter(table_bits=8)
    converter.value_of(network.logits)
    names = {
        layer: name for layer, name in converter.values.items() if not isinstance(layer, lasagne.layers.InputLayer)
    }
    outputs = Graph(converter.graph.model(list(names.values())).SerializeToString()).run(inputs, *names.values())
    return dict(zip(names, outputs, strict=True))
