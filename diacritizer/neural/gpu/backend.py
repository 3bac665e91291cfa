"""The backend for a GPU, and its Ops. Each Op calls a function of operations.py, and so compiles no C++."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from diacritizer.neural.backends import Backend
from diacritizer.neural.gpu import operations
from diacritizer.neural.gpu.launching import gpuarray, sequences_a_group, whole
from diacritizer.neural.stack import T, Tensor, theano

if TYPE_CHECKING:
    from diacritizer.neural.layers import RecurrentLayer


class DeviceOp(theano.Op):
    """Calls `function(*options, *inputs)`. Values are float32 on the device, but for the inputs named in `on_host`."""

    __props__ = ("options",)
    function: Callable[..., list]
    #: Each output's number of axes.
    gives: tuple[int, ...]
    #: The places and types of the inputs that stay on the host.
    on_host: dict[int, str] = {}

    def __init__(self, *options: object) -> None:
        self.options = options

    def __call__(self, *inputs: Tensor) -> list[Tensor]:
        # The graph around the Op is written for the host. Theano moves it to the device, and drops these transfers.
        return [gpuarray.host_from_gpu(output) for output in self.make_node(*inputs).outputs]

    def make_node(self, *given: Tensor) -> Any:
        inputs = [
            T.as_tensor_variable(value) if place in self.on_host else gpuarray.as_gpuarray_variable(value, None)
            for place, value in enumerate(given)
        ]
        for place, value in enumerate(inputs):
            if value.dtype != (dtype := self.on_host.get(place, "float32")):
                raise TypeError(f"{type(self).__name__} needs {dtype}, not {value.type}")
        return theano.Apply(self, inputs, [gpuarray.GpuArrayType("float32", [False] * axes)() for axes in self.gives])

    def perform(self, node: Any, inputs: list, outputs: list[list]) -> None:
        arrays = [values if place in self.on_host else whole(values) for place, values in enumerate(inputs)]
        for output, values in zip(outputs, type(self).function(*self.options, *arrays), strict=True):
            output[0] = values

    def do_constant_folding(self, node: Any) -> bool:
        return False

    def L_op(self, inputs: list[Tensor], outputs: list[Tensor], gradients: list[Tensor]) -> list[Tensor]:
        return [
            theano.gradient.grad_undefined(self, place, value)
            if gradient is None
            else gpuarray.as_gpuarray_variable(T.patternbroadcast(gradient, value.broadcastable), None)
            for place, (value, gradient) in enumerate(
                zip(inputs, self.gradients(*inputs, *outputs[1:], gradients[0]), strict=True)
            )
        ]


class GpuRecurrent(DeviceOp):
    """(x, mask, W, U, b) → (y, gates, saved). Its options are the cell, and whether the first direction is backward."""

    function, gives = operations.recurrent, (3, 3, 4)

    def gradients(self, x: Tensor, mask: Tensor, W: Tensor, U: Tensor, b: Tensor, *results: Tensor) -> list[Tensor]:
        dx, dW, dU, db = GpuRecurrentGradient(*self.options)(x, mask, W, U, *results)
        return [dx, None, dW, dU, db]


class GpuRecurrentGradient(DeviceOp):
    function, gives = operations.recurrent_gradient, (3, 3, 3, 2)


class GpuAffine(DeviceOp):
    function, gives = operations.affine, (2,)

    def gradients(self, x: Tensor, W: Tensor, b: Tensor, dy: Tensor) -> list[Tensor]:
        return GpuAffineGradient()(x, W, dy)


class GpuAffineGradient(DeviceOp):
    function, gives = operations.affine_gradient, (2, 2, 1)


class GpuSumRows(DeviceOp):
    function, gives, on_host = operations.sum_rows, (2,), {1: "int64"}

    def gradients(self, table: Tensor, rows: Tensor, d_sums: Tensor) -> list[Tensor]:
        return [*GpuSumRowsGradient()(table, rows, d_sums), None]


class GpuSumRowsGradient(DeviceOp):
    function, gives, on_host = operations.sum_rows_gradient, (2,), {1: "int64"}


class GpuAddRows(DeviceOp):
    function, gives, on_host = operations.add_rows, (2,), {1: "int64"}
    destroy_map = {0: [0]}


class GpuSumOfSquares(DeviceOp):
    function, gives = operations.sum_of_squares, (0,)


class GpuAdam(DeviceOp):
    __props__ = ("gives",)
    function, on_host = operations.adam, {4: "float32"}
    destroy_map = {0: [0], 1: [1], 2: [2]}

    def __init__(self, axes: int) -> None:
        super().__init__()
        self.gives = (axes,) * 3


class FusedGpu(Backend):
    """The same operations on the process's CUDA or OpenCL device, in float32. Call `use_device` first."""

    def recurrent(self, layer: "RecurrentLayer", x: Tensor, mask: Tensor) -> Tensor:
        sequences_a_group(layer.width)  # refuses a layer that is too wide before anything compiles
        return GpuRecurrent(layer.kernel.lower(), layer.reads_backward[0])(x, mask, layer.W, layer.U, layer.b)[0]

    def affine(self, x: Tensor, W: Tensor, b: Tensor) -> Tensor:
        return GpuAffine()(x, W, b)[0]

    def sum_rows(self, table: Tensor, rows: Tensor) -> Tensor:
        return GpuSumRows()(table, _kept_on_host(rows))[0]

    def add_rows(self, table: Tensor, rows: Tensor, values: Tensor) -> Tensor:
        return GpuAddRows()(table, _kept_on_host(rows), values)[0]

    def sum_of_squares(self, values: Tensor) -> Tensor:
        return GpuSumOfSquares()(values)[0]

    def adam(self, w: Tensor, m: Tensor, v: Tensor, g: Tensor, numbers: list[Tensor]) -> list[Tensor]:
        return GpuAdam(w.ndim)(w, m, v, g, T.stack(numbers))


def _kept_on_host(rows: Tensor) -> Tensor:
    """Or Theano would reshape the row numbers on the device, and each Op would wait for them to come back."""
    for source in theano.gof.graph.inputs([rows]):
        if source.dtype == "int64" and not isinstance(source, theano.Constant):
            source.tag.target = "cpu"
    return rows
