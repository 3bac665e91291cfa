"""Write a network as one ONNX file, layer by layer. docs/formats.md describes the file."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from diacritizer.modelspec.header import HEADER_KEY, LINE_NETWORK, model_header
from diacritizer.neural.layers import AffineLayer, EmbeddingLayer, GatherLayer, GRULayer, Layer, RecurrentLayer
from diacritizer.neural.network import Network
from diacritizer.neural.stack import lasagne
from diacritizer.text.features import ALPHABET

L = lasagne.layers
OPSET, IR_VERSION = 17, 8
#: Without VNNI, x86 adds pairs of 8-bit products in 16 bits. Weights of 7 bits cannot overflow that.
LARGEST_LSTM_WEIGHT = 63
#: For 16 even levels and normal values, this step in standard deviations has the least squared error.
LEVELS, LEVEL_STEP = 16, 0.335


def export(
    network: Network, temperature: float, provenance: dict[str, Any], int8: bool = False, packed_table: bool = False
) -> bytes:
    """With `packed_table`, the word table has 4 bits a weight, so twice the rows fit in a file of the same size."""
    graph = _Graph(int8, packed_table)
    scaled = graph.node("Mul", graph.value_of(network.logits), np.float32(1 / temperature))
    graph.nodes.append(helper.make_node("Softmax", [scaled], ["probabilities"], axis=1))
    output = helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, ["steps", "labels"])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "diacritizer", graph.inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)],
        ir_version=IR_VERSION,
    )
    header = model_header(LINE_NETWORK, asdict(network.settings), provenance) | {
        "alphabet": ALPHABET,
        "temperature": temperature,
    }
    helper.set_model_props(model, {HEADER_KEY: json.dumps(header, ensure_ascii=False)})
    onnx.checker.check_model(model)
    return model.SerializeToString()


def _quantise(weights: np.ndarray, axis: int, largest: int) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(weights).max(axis=axis, keepdims=True), 1e-8) / np.float32(largest)
    return np.rint(weights / scales).astype(np.int8), scales.astype(np.float32)


def _pack(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's first half in the high bits of its bytes and its second in the low bits; and its scale."""
    steps = LEVEL_STEP * np.sqrt(np.square(table).mean(axis=1, keepdims=True)) + 1e-12
    centred = np.clip(np.floor(table / steps), -LEVELS // 2, LEVELS // 2 - 1) + 0.5
    scales = (centred * table).sum(axis=1, keepdims=True) / np.square(centred).sum(axis=1, keepdims=True)
    high, low = np.split((centred + (LEVELS - 1) / 2).astype(np.uint8), 2, axis=1)
    return high * np.uint8(LEVELS) + low, scales.astype(np.float16)


class _Graph:
    """The graph reads one line at a time, so values are (steps, width) and masks fall away."""

    def __init__(self, int8: bool, packed_table: bool) -> None:
        self.int8, self.packed_table = int8, packed_table
        self.nodes: list[onnx.NodeProto] = []
        self.inputs: list[onnx.ValueInfoProto] = []
        self.constants: list[TensorProto] = []
        self._values: dict[Layer, str] = {}

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Inputs are the names of earlier values, or arrays."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
                value = self.constants[-1].name
            names.append(value)
        self.nodes.append(helper.make_node(operator, names, [f"value{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def value_of(self, layer: Layer) -> str:
        if layer not in self._values:
            self._values[layer] = self._convert(layer)
        return self._values[layer]

    def _convert(self, layer: Layer) -> str:
        match layer:
            case L.InputLayer():
                self.inputs.append(helper.make_tensor_value_info(layer.name, TensorProto.INT64, [None, layer.shape[2]]))
                return layer.name
            case EmbeddingLayer():
                rows = self.node("Gather", _values(layer.W), self.value_of(layer.input_layer))
                return self.node("Reshape", rows, np.array([0, -1])) if layer.joined else self._sum_rows(rows)
            case GatherLayer(input_layers=[EmbeddingLayer() as table, numbers]):
                return self._word_vectors(_values(table.W), self.value_of(numbers))
            case GatherLayer():
                return self.node(
                    "Reshape", self.node("Gather", *map(self.value_of, layer.input_layers)), np.array([0, -1])
                )
            case AffineLayer():
                return self.node("Gemm", self.value_of(layer.input_layer), _values(layer.W), _values(layer.b))
            case RecurrentLayer():
                return self._recurrent(layer)
            case L.ConcatLayer():
                return self.node("Concat", *map(self.value_of, layer.input_layers), axis=1)
            case L.ElemwiseSumLayer():
                return self.node("Add", *map(self.value_of, layer.input_layers))
            case L.NonlinearityLayer():
                return self.node("Relu", self.value_of(layer.input_layer))
        raise TypeError(f"{type(layer).__name__} has no ONNX form")

    def _sum_rows(self, rows: str) -> str:
        return self.node("ReduceSum", rows, np.array([1]), keepdims=0)

    def _word_vectors(self, table: np.ndarray, numbers: str) -> str:
        if self.packed_table:
            return self._sum_rows(self._packed_rows(table, numbers))
        if not self.int8:
            return self._sum_rows(self.node("Gather", table, numbers))
        whole, scales = _quantise(table, axis=1, largest=127)
        rows = self.node("Cast", self.node("Gather", whole, numbers), to=TensorProto.FLOAT)
        return self._sum_rows(self.node("Mul", rows, self.node("Gather", scales, numbers)))

    def _packed_rows(self, table: np.ndarray, numbers: str) -> str:
        pairs, scales = (
            self.node("Cast", self.node("Gather", values, numbers), to=TensorProto.FLOAT) for values in _pack(table)
        )
        high = self.node("Floor", self.node("Mul", pairs, np.float32(1 / LEVELS)))
        low = self.node("Sub", pairs, self.node("Mul", high, np.float32(LEVELS)))
        centred = self.node("Sub", self.node("Concat", high, low, axis=2), np.float32((LEVELS - 1) / 2))
        return self.node("Mul", centred, scales)

    def _recurrent(self, layer: RecurrentLayer) -> str:
        is_gru = isinstance(layer, GRULayer)

        def in_onnx_order(parameter: Any) -> np.ndarray:
            part = dict(zip(layer.gates, np.split(_values(parameter), len(layer.gates), axis=-1), strict=True))
            # ONNX's z is the share of the state that is kept: 1 - z in the paper, and 1 - σ(a) = σ(-a).
            return np.concatenate(
                [-part["z"], part["r"], part["s"]] if is_gru else [part[gate] for gate in "iofc"], axis=-1
            )

        W, U, b = map(in_onnx_order, (layer.W, layer.U, layer.b))
        biases = np.concatenate([b, np.zeros_like(b)], axis=1)
        x = self.node("Unsqueeze", self.value_of(layer.input_layers[0]), np.array([1]))
        direction = {(False,): "forward", (True,): "reverse", (False, True): "bidirectional"}[
            tuple(layer.reads_backward)
        ]
        attributes = {"hidden_size": layer.width, "direction": direction}
        if self.int8 and not is_gru:
            (W, W_scales), (U, U_scales) = (_quantise(matrix, 1, LARGEST_LSTM_WEIGHT) for matrix in (W, U))
            zeros = np.zeros(b.shape, np.int8)
            scales = W_scales[:, 0], zeros, U_scales[:, 0], zeros
            y = self.node(
                "DynamicQuantizeLSTM", x, W, U, biases, "", "", "", "", *scales, domain="com.microsoft", **attributes
            )
        else:
            y = self.node(
                "GRU" if is_gru else "LSTM", x, W.transpose(0, 2, 1), U.transpose(0, 2, 1), biases, **attributes
            )
        return self.node("Reshape", y, np.array([0, -1]))


def _values(parameter: Any) -> np.ndarray:
    return np.asarray(parameter.get_value())
