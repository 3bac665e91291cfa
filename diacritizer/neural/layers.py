"""Our Lasagne layers. `get_output(layer, backend=Fused())` runs the same parameters on the fused Ops."""

from typing import Any, TypeAlias

import numpy as np

from diacritizer.neural.backends import Backend, Scan
from diacritizer.neural.stack import T, Tensor, lasagne

Layer: TypeAlias = lasagne.layers.Layer
Shape = tuple[int | None, ...]
SCAN = Scan()
sigmoid = T.nnet.sigmoid


def relu(x: Tensor) -> Tensor:
    # A product compiles to vector code; a switch or a maximum, to branches that mispredict.
    return x * (x > 0)


def _uniform(rng: np.random.Generator, limit: float, shape: tuple[int, ...]) -> np.ndarray:
    return rng.uniform(-limit, limit, shape).astype(np.float32)


class RecurrentLayer(lasagne.layers.MergeLayer):
    """(B, T, D) and a mask (B, T) → (B, T, directions * H).

    The state starts at zero. A masked step leaves it as it was, and puts out zeros. `W`, `U` and `b` have
    the direction as their first axis, and the gates side by side on their last.
    """

    kernel: str
    gates: tuple[str, ...]
    states: int

    def __init__(
        self, incoming: Layer, mask: Layer, width: int, direction: str, rng: np.random.Generator, name: str
    ) -> None:
        super().__init__([incoming, mask], name=name)
        self.width = width
        self.reads_backward = {"forward": [False], "backward": [True], "both": [False, True]}[direction]
        count, inputs, columns = len(self.reads_backward), incoming.output_shape[-1], len(self.gates) * width
        shapes = (count, inputs, columns), (count, width, columns), (count, columns)
        self.W = self.add_param(_uniform(rng, (6 / (inputs + width)) ** 0.5, shapes[0]), shapes[0], name="W")
        self.U = self.add_param(_uniform(rng, width**-0.5, shapes[1]), shapes[1], name="U")
        self.b = self.add_param(np.zeros(shapes[2], np.float32), shapes[2], name="b", regularizable=False)

    def get_output_shape_for(self, input_shapes: list[Shape]) -> Shape:
        return (*input_shapes[0][:2], len(self.reads_backward) * self.width)

    def get_output_for(self, inputs: list[Tensor], backend: Backend = SCAN, **_: Any) -> Tensor:
        return backend.recurrent(self, *inputs)

    def by_gate(self, values: Tensor, count: int) -> list[Tensor]:
        width = values.shape[1] // count
        return [values[:, gate * width : (gate + 1) * width] for gate in range(count)]

    def recurrent_matrices(self, U: Tensor) -> list[Tensor]:
        return [U]


class GRULayer(RecurrentLayer):
    """Equations 3 to 6 of Moumen et al.

        h_t = (1 - z_t) ⊙ h_{t-1} + z_t ⊙ s_t           (3)
        s_t = tanh(W_h x_t + U_h (r_t ⊙ h_{t-1}) + b_h)  (4)
        z_t = σ(W_z x_t + U_z h_{t-1} + b_z)             (5)
        r_t = σ(W_r x_t + U_r h_{t-1} + b_r)             (6)

    Lasagne's own `GRULayer` applies the reset gate after the product, and so is not equation 4.
    """

    kernel, gates, states = "Gru", ("z", "r", "s"), 1

    def recurrent_matrices(self, U: Tensor) -> list[Tensor]:
        return [U[:, : -U.shape[0]], U[:, -U.shape[0] :]]

    def step(self, Wx: Tensor, h: Tensor, U_zr: Tensor, U_h: Tensor) -> list[Tensor]:
        (Wx_z, Wx_r, Wx_h), (Uh_z, Uh_r) = self.by_gate(Wx, 3), self.by_gate(T.dot(h, U_zr), 2)
        z = sigmoid(Wx_z + Uh_z)
        r = sigmoid(Wx_r + Uh_r)
        s = T.tanh(Wx_h + T.dot(r * h, U_h))
        return [(1 - z) * h + z * s]


class LSTMLayer(RecurrentLayer):
    """Equations 7 to 12 of Moumen et al., with no peepholes.

        f_t  = σ(W_f [h_{t-1}, x_t] + b_f)      (7)
        i_t  = σ(W_i [h_{t-1}, x_t] + b_i)      (8)
        C'_t = tanh(W_c [h_{t-1}, x_t] + b_c)   (9)
        C_t  = f_t ⊙ C_{t-1} + i_t ⊙ C'_t       (10)
        o_t  = σ(W_o [h_{t-1}, x_t] + b_o)      (11)
        h_t  = o_t ⊙ tanh(C_t)                  (12)

    The paper prints C'_{t-1} in equation 10, which we read as a misprint. Here `U` is the part of each
    matrix that multiplies h, and `W` the part that multiplies x.
    """

    kernel, gates, states = "Lstm", ("f", "i", "c", "o"), 2

    def step(self, Wx: Tensor, h: Tensor, C: Tensor, U: Tensor) -> list[Tensor]:
        f, i, candidate, o = self.by_gate(Wx + T.dot(h, U), 4)
        C = sigmoid(f) * C + sigmoid(i) * T.tanh(candidate)
        return [sigmoid(o) * T.tanh(C), C]


class AffineLayer(Layer):
    """x W + b over the last axis of (B, T, D)."""

    def __init__(self, incoming: Layer, width: int, rng: np.random.Generator, name: str) -> None:
        super().__init__(incoming, name=name)
        self.width, shape = width, (incoming.output_shape[-1], width)
        self.W = self.add_param(_uniform(rng, (6 / sum(shape)) ** 0.5, shape), shape, name="W")
        self.b = self.add_param(np.zeros(width, np.float32), (width,), name="b", regularizable=False)

    def get_output_shape_for(self, input_shape: Shape) -> Shape:
        return (*input_shape[:2], self.width)

    def get_output_for(self, x: Tensor, backend: Backend = SCAN, **_: Any) -> Tensor:
        return _unflatten(backend.affine(_flatten(x), self.W, self.b), x)


class EmbeddingLayer(Layer):
    """Row numbers (B, T, K) → those rows of a table, summed, or side by side if `joined`."""

    def __init__(self, rows: Layer, table: np.ndarray, name: str, joined: bool = False, sparse: bool = False) -> None:
        super().__init__(rows, name=name)
        self.joined = joined
        self.size = table.shape[1] * (rows.output_shape[-1] if joined else 1)
        self.W = self.add_param(table.astype(np.float32), table.shape, name="W", sparse=sparse)

    def get_output_shape_for(self, input_shape: Shape) -> Shape:
        return (*input_shape[:2], self.size)

    def get_output_for(self, rows: Tensor, backend: Backend = SCAN, **_: Any) -> Tensor:
        flat = rows.flatten()[:, None] if self.joined else _flatten(rows)
        return backend.sum_rows(self.W, flat).reshape((rows.shape[0], rows.shape[1], self.size))


class GatherLayer(lasagne.layers.MergeLayer):
    """Vectors (B, W, D) and numbers (B, T, K) that count through all B * W of them → their sums (B, T, D)."""

    def get_output_shape_for(self, input_shapes: list[Shape]) -> Shape:
        return (*input_shapes[1][:2], input_shapes[0][-1])

    def get_output_for(self, inputs: list[Tensor], backend: Backend = SCAN, **_: Any) -> Tensor:
        vectors, numbers = inputs
        return _unflatten(backend.sum_rows(_flatten(vectors), _flatten(numbers)), numbers)


def _flatten(values: Tensor) -> Tensor:
    return values.reshape((values.shape[0] * values.shape[1], values.shape[2]))


def _unflatten(values: Tensor, like: Tensor) -> Tensor:
    return values.reshape((like.shape[0], like.shape[1], values.shape[1]))


CELLS = {"gru": GRULayer, "lstm": LSTMLayer}
