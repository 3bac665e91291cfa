"""The few operations that networks are made of, in plain Theano and as fused Ops."""

from typing import TYPE_CHECKING, Protocol

from diacritizer.errors import DiacritizerError
from diacritizer.neural.fused import ops
from diacritizer.neural.settings import TrainingSettings
from diacritizer.neural.stack import T, Tensor, theano

if TYPE_CHECKING:
    from diacritizer.neural.layers import RecurrentLayer


class Backend(Protocol):
    """What layers and optimisers ask for. Values are float32, and row numbers int64."""

    def recurrent(self, layer: "RecurrentLayer", x: Tensor, mask: Tensor) -> Tensor:
        """Run a layer over (B, T, D) and a mask (B, T), giving (B, T, directions * H)."""

    def affine(self, x: Tensor, W: Tensor, b: Tensor) -> Tensor:
        """x W + b, for a matrix x."""

    def sum_rows(self, table: Tensor, rows: Tensor) -> Tensor:
        """`table[rows].sum(axis=1)`, for a matrix of row numbers."""

    def add_rows(self, table: Tensor, rows: Tensor, values: Tensor) -> Tensor:
        """The table after `table[rows] += values`, for one column of distinct row numbers. It may work in place."""

    def sum_of_squares(self, values: Tensor) -> Tensor:
        """A scalar, for values of any shape."""

    def adam(self, w: Tensor, m: Tensor, v: Tensor, g: Tensor, numbers: list[Tensor]) -> list[Tensor]:
        """The weights and both moments after a step along the gradient `g`. It may work in place.

        `numbers` are the step size, β1, β2, ε, the gradient's scale, and the share of `w` that weight decay keeps.
        """


class Scan(Backend):
    """Plain Theano: the readable reference."""

    def recurrent(self, layer: "RecurrentLayer", x: Tensor, mask: Tensor) -> Tensor:
        x, mask = x.dimshuffle(1, 0, 2), mask.dimshuffle(1, 0, "x")  # (T, B, D), (T, B, 1)
        outputs = []
        for d, backward in enumerate(layer.reads_backward):
            order = slice(None, None, -1 if backward else 1)
            Wx = T.dot(x, layer.W[d]) + layer.b[d]  # (T, B, gates * H)
            outputs.append(self._run(layer, Wx[order], mask[order], layer.U[d])[order] * mask)
        return T.concatenate(outputs, axis=2).dimshuffle(1, 0, 2)

    def _run(self, layer: "RecurrentLayer", Wx: Tensor, mask: Tensor, U: Tensor) -> Tensor:
        matrices = layer.recurrent_matrices(U)

        def step(Wx_t: Tensor, mask_t: Tensor, *carried: Tensor) -> list[Tensor]:
            before, after = carried[: layer.states], layer.step(Wx_t, *carried)
            return [mask_t * new + (1 - mask_t) * old for new, old in zip(after, before, strict=True)]

        zeros = [T.unbroadcast(T.zeros((Wx.shape[1], U.shape[0])), 0, 1)] * layer.states
        states, _ = theano.scan(step, sequences=[Wx, mask], outputs_info=zeros, non_sequences=matrices, strict=True)
        return states[0] if layer.states > 1 else states

    def affine(self, x: Tensor, W: Tensor, b: Tensor) -> Tensor:
        return T.dot(x, W) + b

    def sum_rows(self, table: Tensor, rows: Tensor) -> Tensor:
        return table[rows.flatten()].reshape((rows.shape[0], rows.shape[1], table.shape[1])).sum(axis=1)

    def add_rows(self, table: Tensor, rows: Tensor, values: Tensor) -> Tensor:
        return T.inc_subtensor(table[rows.flatten()], values)

    def sum_of_squares(self, values: Tensor) -> Tensor:
        return T.sqr(values).sum()

    def adam(self, w: Tensor, m: Tensor, v: Tensor, g: Tensor, numbers: list[Tensor]) -> list[Tensor]:
        step, beta1, beta2, epsilon, scale, kept = map(T.as_tensor_variable, numbers)
        m = beta1 * m + (1 - beta1) * (scale * g)
        v = beta2 * v + (1 - beta2) * T.sqr(scale * g)
        return [kept * w - step * m / (T.sqrt(v) + epsilon), m, v]


class Fused(Backend):
    """The same operations in C++, for the CPU."""

    def __init__(self, precision: str = "float32") -> None:
        self.precision = precision.capitalize()

    def recurrent(self, layer: "RecurrentLayer", x: Tensor, mask: Tensor) -> Tensor:
        template = f"{layer.kernel}<{self.precision}>, {str(layer.reads_backward[0]).lower()}"
        return ops.Recurrent(template)(x, mask, layer.W, layer.U, layer.b)[0]

    def affine(self, x: Tensor, W: Tensor, b: Tensor) -> Tensor:
        return ops.Affine(self.precision)(x, W, b)

    def sum_rows(self, table: Tensor, rows: Tensor) -> Tensor:
        return ops.SumRows()(table, rows)

    def add_rows(self, table: Tensor, rows: Tensor, values: Tensor) -> Tensor:
        return ops.AddRows()(table, rows, values)

    def sum_of_squares(self, values: Tensor) -> Tensor:
        return ops.SumOfSquares()(values.flatten())

    def adam(self, w: Tensor, m: Tensor, v: Tensor, g: Tensor, numbers: list[Tensor]) -> list[Tensor]:
        return ops.Adam(w.ndim)(w, m, v, g, T.stack(numbers))


def backend_for(training: TrainingSettings, device: str = "cpu") -> Backend:
    """The backend that `training.layers` names on this device.

    Raises:
        DiacritizerError: The scan layers were asked for on OpenCL.
    """
    if training.layers == "scan":
        if device.startswith("opencl"):
            raise DiacritizerError(
                'Theano has no scan on OpenCL. Set training.layers = "fused", or use another device.'
            )
        return Scan()
    if device == "cpu":
        return Fused(training.precision)
    from diacritizer.neural.gpu.backend import FusedGpu

    return FusedGpu()
