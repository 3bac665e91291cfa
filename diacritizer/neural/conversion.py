"""Lasagne layers as ONNX nodes, in float32 or in integers.

The N steps of all lines lie end to end, so values are (N, width), and only recurrent layers see a padded grid.
"""

from collections.abc import Mapping

import numpy as np
from onnx import GraphProto

from diacritizer.modelspec.inputs import HISTORY, WORD_FEATURES
from diacritizer.neural.layers import AffineLayer, EmbeddingLayer, GatherLayer, GRULayer, Layer, RecurrentLayer
from diacritizer.neural.onnx_graph import MICROSOFT, GraphBuilder
from diacritizer.neural.quantization import LEVELS, Scales, pack_table, quantize_matrix, quantize_table
from diacritizer.neural.stack import Tensor, lasagne
from diacritizer.text.alphabet import Floats

L = lasagne.layers
#: ONNX's order of each cell's gates, in our names.
ONNX_GATES = {"Gru": "zrs", "Lstm": "iofc"}
_AXIS_0, _AXIS_1, _AXIS_2 = np.arange(3)[:, None]


def values_of(parameter: Tensor) -> Floats:
    return np.asarray(parameter.get_value())


def reorder_gates(layer: RecurrentLayer, values: Floats, to_onnx: bool) -> Floats:
    """Along the last axis, from our order to ONNX's or back."""
    source, target = (layer.gates, ONNX_GATES[layer.kernel])[:: 1 if to_onnx else -1]
    parts = dict(zip(source, np.split(values, len(source), axis=-1), strict=True))
    # ONNX's z is the share of the state that is kept: 1 - z in the paper, and 1 - σ(a) = σ(-a).
    return np.concatenate([-parts[gate] if gate == "z" else parts[gate] for gate in target], axis=-1)


class FloatConverter:
    """`table_bits` is 32, 8 or 4, and applies to the word table alone."""

    def __init__(self, table_bits: int = 32) -> None:
        self.graph, self._table_bits = GraphBuilder(), table_bits
        #: The layers converted so far. To cut a network short, enter a value for a layer.
        self.values: dict[Layer, str] = {}

    def value_of(self, layer: Layer) -> str:
        if layer not in self.values:
            self.values[layer] = self._convert(layer)
        return self.values[layer]

    def _convert(self, layer: Layer) -> str:
        graph = self.graph
        match layer:
            case L.InputLayer():
                return graph.input(layer.name, np.int64, 2)
            case EmbeddingLayer(name="history"):
                return self._history(graph.constant(values_of(layer.W), "history.W"))
            case EmbeddingLayer():
                table = graph.constant(values_of(layer.W), f"{layer.name}.W")
                rows = graph.node("Gather", table, self.value_of(layer.input_layer))
                return self._flat(rows) if layer.joined else graph.node("ReduceSum", rows, _AXIS_1, keepdims=0)
            case GatherLayer(input_layers=[EmbeddingLayer() as table, _]):
                vectors = self._word_vectors(values_of(table.W), graph.input("type_rows", np.int64, 2))
                return graph.node("Gather", vectors, graph.input("word_types", np.int64, 1))
            case GatherLayer():
                return self._flat(graph.node("Gather", *map(self.value_of, layer.input_layers)))
            case AffineLayer():
                return self._affine(layer)
            case RecurrentLayer():
                return self._recurrent(layer)
            case L.ConcatLayer():
                return graph.node("Concat", *map(self.value_of, layer.input_layers), axis=1)
            case L.ElemwiseSumLayer():
                return graph.node("Add", *map(self.value_of, layer.input_layers))
            case L.NonlinearityLayer():
                return graph.node("Relu", self.value_of(layer.input_layer))
        raise TypeError(f"{type(layer).__name__} has no ONNX form")

    def _flat(self, rows: str) -> str:
        """(N, K, D) → (N, K × D)"""
        return self.graph.node("Flatten", rows, axis=1)

    def _history(self, table: str) -> str:
        """onnxruntime folds the tables of pairs into constants, and then looks up two rows in place of four."""
        graph, rows = self.graph, []
        tables, pairs = graph.nodes(HISTORY, "Split", table), graph.input("history", np.int64, 2)
        for pair, (nearer, further) in enumerate(zip(tables[0::2], tables[1::2], strict=True)):
            sums = graph.node("Flatten", graph.node("Add", graph.node("Unsqueeze", nearer, _AXIS_1), further), axis=2)
            rows.append(graph.node("Gather", sums, graph.node("Gather", pairs, np.int64(pair))))
        return graph.node("Add", *rows)

    def _word_vectors(self, table: Floats, numbers: str) -> str:
        """The sum of each distinct word's K rows of the table."""
        graph = self.graph
        if self._table_bits == 32:
            return graph.node(
                "ReduceSum", graph.node("Gather", graph.constant(table, "words.W"), numbers), _AXIS_1, keepdims=0
            )
        stored = (pack_table if self._table_bits == 4 else quantize_table)(table)
        rows, scales = (
            graph.node("Cast", graph.node("Gather", graph.constant(values, name), numbers), to=1)
            for values, name in zip(stored, ("words.W", "words.W.scales"), strict=True)
        )
        scales = graph.node("Reshape", scales, np.array([0, 1, -1]))  # (N, 1, K)
        sums = graph.node("MatMul", scales, rows)
        if self._table_bits == 4:
            # A byte is 16 × high + low, and the sums are linear, so the low halves need no pass of their own.
            high = graph.node("MatMul", scales, graph.node("Floor", graph.node("Mul", rows, np.float32(1 / LEVELS))))
            low = graph.node("Sub", sums, graph.node("Mul", high, np.float32(LEVELS)))
            middle = graph.node("MatMul", scales, np.full((WORD_FEATURES, 1), (LEVELS - 1) / 2, np.float32))
            sums = graph.node("Sub", graph.node("Concat", high, low, axis=2), middle)
        return self._flat(sums)

    def _affine(self, layer: AffineLayer) -> str:
        W, b = (self.graph.constant(values_of(getattr(layer, name)), f"{layer.name}.{name}") for name in "Wb")
        return self.graph.node("Gemm", self.value_of(layer.input_layer), W, b)

    def _recurrent(self, layer: RecurrentLayer) -> str:
        graph, states = self.graph, []
        grids = self._grids(layer, self.value_of(layer.input_layers[0]))
        for name, grid, (matrix, bias) in zip(direction_names(layer), grids, self._matrices(layer), strict=True):
            whole = graph.node(
                "Transpose", graph.node("Unsqueeze", graph.constant(matrix, f"{name}.W"), _AXIS_0), perm=[0, 2, 1]
            )
            W, U = graph.nodes(2, "Split", whole, np.array([len(matrix) - layer.width, layer.width]), axis=2)
            biases = graph.node("Concat", graph.constant(bias, f"{name}.b"), np.zeros_like(bias), axis=0)
            cell = "GRU" if isinstance(layer, GRULayer) else "LSTM"
            states.append(
                graph.node(cell, grid, W, U, graph.node("Unsqueeze", biases, _AXIS_0), hidden_size=layer.width)
            )
        return self._from_grid(layer, graph.node("Concat", *states, axis=3))

    def _matrices(self, layer: RecurrentLayer) -> list[tuple[Floats, Floats]]:
        """For each direction, W above U as one (D + H, gates × H) matrix, and the bias."""
        W, U, b = (
            reorder_gates(layer, values_of(parameter), to_onnx=True) for parameter in (layer.W, layer.U, layer.b)
        )
        return list(zip(np.concatenate([W, U], axis=1), b, strict=True))

    def _grids(self, layer: RecurrentLayer, steps: str) -> list[str]:
        """For each direction, its input (T, B, D) in the order in which it reads."""
        graph, grid = self.graph, self.graph.input(f"{level_of(layer)}_grid", np.int64, 3)
        return [
            graph.node("Gather", steps, graph.node("Gather", grid, np.int64(back))) for back in layer.reads_backward
        ]

    def _from_grid(self, layer: RecurrentLayer, states: str) -> str:
        """States in the order (T, B, directions, H) → (N, directions × H)."""
        graph, count = self.graph, len(layer.reads_backward)
        cells = graph.input(f"{level_of(layer)}_cells", np.int64, 2)
        cells = graph.node("Gather", cells, np.array(layer.reads_backward, np.int64), axis=1)
        rows = graph.node("Add", graph.node("Mul", cells, np.int64(count)), np.arange(count))
        return self._flat(graph.node("Gather", graph.node("Reshape", states, np.array([-1, layer.width])), rows))


class IntegerConverter(FloatConverter):
    """An LSTM network whose every product is of bytes, with scales that are fixed here.

    Integer sums are exact, and no scale depends on the input, so a line's result does not depend on its batch.
    `sample` holds each layer's float output (N, width) on some text.
    """

    def __init__(self, table_bits: int, sample: Mapping[Layer, Floats]) -> None:
        super().__init__(table_bits)
        self._sample = sample
        self._bytes: dict[Layer, tuple[str, Scales]] = {}

    def bytes_of(self, layer: Layer) -> tuple[str, Scales]:
        if layer not in self._bytes:
            self._bytes[layer] = self._quantize(layer)
        return self._bytes[layer]

    def _quantize(self, layer: Layer) -> tuple[str, Scales]:
        graph = self.graph
        match layer:
            case RecurrentLayer():
                return self._scan(layer), Scales.of_states(layer.output_shape[-1])
            case L.ConcatLayer():
                values, scales = zip(*map(self.bytes_of, layer.input_layers), strict=True)
                return graph.node("Concat", *values, axis=1), Scales.join(list(scales))
            case GatherLayer(input_layers=[AffineLayer() as vectors, numbers]):
                value, scale = self.bytes_of(vectors)
                return self._flat(graph.node("Gather", value, self.value_of(numbers))), scale
        # An unsigned byte cuts off what is negative, which is all that a ReLU does.
        is_relu = isinstance(layer, L.NonlinearityLayer)
        scale = Scales.fitting(self._sample[layer], signed=not is_relu)
        scaled = graph.node("Mul", self.value_of(layer.input_layer if is_relu else layer), 1 / scale.steps)
        return graph.node("QuantizeLinear", scaled, np.float32(1), np.uint8(scale.zero)), scale

    def _affine(self, layer: AffineLayer) -> str:
        weights, sample = (values_of(layer.W), values_of(layer.b)), self._sample[layer.input_layer]
        return _product(self.graph, layer.name, *self.bytes_of(layer.input_layer), *weights, sample)

    def _scan(self, layer: RecurrentLayer) -> str:
        """Both directions advance in one loop, since onnxruntime's cost for each node rules a short text."""
        graph, count, below = self.graph, len(layer.reads_backward), layer.input_layers[0]
        steps, scales = self.bytes_of(below)
        grids = [graph.node("Unsqueeze", grid, _AXIS_2) for grid in self._grids(layer, steps)]  # (T, B, 1, D)
        lines = graph.node("Shape", grids[0], start=1, end=2)

        def filled(value: np.generic, directions: int) -> str:
            return graph.node("Expand", value, graph.node("Concat", lines, np.array([directions, layer.width]), axis=0))

        first_states = [filled(np.float32(0), count), *[filled(np.uint8(128), 1)] * count]
        body = self._lstm_step(layer, Scales.join([scales, Scales.of_states(layer.width)]))
        keep = graph.node("Unsqueeze", graph.input(f"{level_of(layer)}_keep", np.float32, 2), np.array([2, 3]))
        *_, states = graph.nodes(count + 2, "Scan", *first_states, *grids, keep, body=body, num_scan_inputs=count + 1)
        return self._from_grid(layer, states)

    def _lstm_step(self, layer: RecurrentLayer, scales: Scales) -> GraphProto:
        """Equations 7 to 12 on (B, directions, H). Its inputs are C, each direction's h and x, and `keep`."""
        step, names, H = GraphBuilder(f"{layer.name}."), direction_names(layer), layer.width
        C = step.input(f"{layer.name}.C", np.float32, 3)
        hs, xs = ([step.input(f"{name}.{value}", np.uint8, 3) for name in names] for value in "hx")
        sums = []
        for d, (matrix, bias) in enumerate(self._matrices(layer)):
            earlier = np.roll(self._sample[layer][:, d * H : (d + 1) * H], -1 if layer.reads_backward[d] else 1, axis=0)
            sample = np.hstack([self._sample[layer.input_layers[0]], earlier])
            sums.append(
                _product(step, names[d], step.node("Concat", xs[d], hs[d], axis=2), scales, matrix, bias, sample)
            )
        gates, candidate = step.nodes(2, "Split", step.node("Concat", *sums, axis=1), np.array([3 * H, H]), axis=2)
        i, o, f = step.nodes(3, "Split", step.node("Sigmoid", gates), axis=2)
        C = step.node("Add", step.node("Mul", f, C), step.node("Mul", i, step.node("Tanh", candidate)))
        C = step.node("Mul", C, step.input(f"{layer.name}.keep", np.float32, 3))  # which also clears h
        h = step.node("QuantizeLinear", step.node("Mul", o, step.node("Tanh", C)), np.float32(1 / 127), np.uint8(128))
        next_hs = step.nodes(len(names), "Split", h, axis=1)
        return step.graph({C: np.float32} | dict.fromkeys([*next_hs, h], np.uint8), 3)


def direction_names(layer: RecurrentLayer) -> list[str]:
    return [f"{layer.name}.{'backward' if backward else 'forward'}" for backward in layer.reads_backward]


def level_of(layer: RecurrentLayer) -> str:
    return "word" if layer.input_layers[1].name == "word_mask" else "step"


def _product(graph: GraphBuilder, name: str, x: str, scales: Scales, W: Floats, b: Floats, sample: Floats) -> str:
    """x W + b, for bytes x. The input's scales are folded into the matrix, and kept so that it can be read back."""
    whole, column_scales = quantize_matrix(W * scales.steps[:, None], sample / scales.steps)
    graph.constant(scales.steps, f"{name}.W.input_scales")
    stored = graph.constant(whole, f"{name}.W"), np.float32(1), graph.constant(column_scales, f"{name}.W.scales")
    bias = graph.constant(b, f"{name}.b")
    return graph.node("MatMulIntegerToFloat", x, *stored, np.uint8(scales.zero), "", bias, domain=MICROSOFT)
