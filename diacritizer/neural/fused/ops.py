"""The Ops. Each calls the function of the same name in `kernels.h`."""

import zlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from diacritizer.neural.stack import T, Tensor, theano

KERNELS = Path(__file__).parent
COMPILE_FLAGS = ["-std=c++17", "-O3", "-march=native", "-ffp-contract=fast", "-fno-math-errno", "-pthread"]

#: An input of every Op, so that changing it compiles nothing.
THREADS = theano.shared(np.int64(1), "threads")


@cache
def _sources_checksum() -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted([*KERNELS.glob("*.h"), Path(__file__)])))


class Kernel(theano.Op):
    """An Op whose inputs have the axes in `takes`; a negative count stands for integers."""

    __props__ = ("template",)
    function: str
    takes: tuple[int, ...]
    gives: tuple[int, ...]

    def __init__(self, template: str = "") -> None:
        self.template = template

    def __call__(self, *inputs: Tensor) -> Tensor:
        return super().__call__(THREADS, *inputs)

    def make_node(self, threads: Tensor, *given: Tensor) -> Any:
        inputs = [T.as_tensor_variable(value) for value in given]
        for value, axes in zip(inputs, self.takes, strict=True):
            dtype = "int64" if axes < 0 else "float32"
            if (value.ndim, value.dtype) != (abs(axes), dtype):
                raise TypeError(f"{self.function} needs {dtype} with {abs(axes)} axes, not {value.type}")
        outputs = [T.TensorType("float32", [False] * axes)() for axes in self.gives]
        return theano.Apply(self, [threads, *inputs], outputs)

    def c_headers(self) -> list[str]:
        return ['"kernels.h"']

    def c_header_dirs(self) -> list[str]:
        return [str(KERNELS)]

    def c_compile_args(self) -> list[str]:
        return COMPILE_FLAGS

    def c_code_cache_version(self) -> tuple[int]:
        return (_sources_checksum(),)

    def c_code(self, node: Any, name: str, inputs: list[str], outputs: list[str], sub: dict[str, str]) -> str:
        threads, *arrays = inputs
        call = f"{self.function}<{self.template}>" if self.template else self.function
        return f"""
        try {{
            using namespace fused;
            {call}(*(npy_int64*) PyArray_DATA({threads}), {", ".join(arrays + outputs)});
        }} catch (const std::invalid_argument& error) {{
            PyErr_SetString(PyExc_ValueError, error.what());
            {sub["fail"]}
        }} catch (const std::exception& error) {{
            PyErr_SetString(PyExc_MemoryError, error.what());
            {sub["fail"]}
        }}"""

    def L_op(self, inputs: list[Tensor], outputs: list[Tensor], gradients: list[Tensor]) -> list[Tensor]:
        by_input = [None, *self.gradients(*inputs[1:], *outputs, gradients[0])]
        return [
            theano.gradient.grad_undefined(self, place, value)
            if gradient is None
            else T.patternbroadcast(gradient, value.broadcastable)
            for place, (value, gradient) in enumerate(zip(inputs, by_input, strict=True))
        ]


class Recurrent(Kernel):
    """(x, mask, W, U, b) → (y, what the gradient needs)"""

    function, takes, gives = "recurrent", (3, 2, 3, 3, 2), (3, 3)

    def gradients(self, x: Tensor, mask: Tensor, W: Tensor, U: Tensor, b: Tensor, *results: Tensor) -> list[Tensor]:
        dx, dW, dU, db = RecurrentGradient(self.template)(x, mask, W, U, *results)
        return [dx, None, dW, dU, db]


class RecurrentGradient(Kernel):
    function, takes, gives = "recurrent_gradient", (3, 2, 3, 3, 3, 3, 3), (3, 3, 3, 2)


class Affine(Kernel):
    """(x, W, b) → x W + b"""

    function, takes, gives = "affine", (2, 2, 1), (2,)

    def gradients(self, x: Tensor, W: Tensor, b: Tensor, y: Tensor, dy: Tensor) -> list[Tensor]:
        return list(AffineGradient(self.template)(x, W, dy))


class AffineGradient(Kernel):
    function, takes, gives = "affine_gradient", (2, 2, 2), (2, 2, 1)


class SumRows(Kernel):
    """(table, rows) → table[rows].sum(axis=1)"""

    function, takes, gives = "sum_rows", (2, -2), (2,)

    def gradients(self, table: Tensor, rows: Tensor, sums: Tensor, d_sums: Tensor) -> list[Tensor]:
        return [SumRowsGradient()(table, rows, d_sums), None]


class SumRowsGradient(Kernel):
    function, takes, gives = "add_rows<false>", (2, -2, 2), (2,)


class AddRows(SumRowsGradient):
    """(table, rows, values) → the same table, with `table[rows] += values` done in place"""

    function = "add_rows<true>"
    destroy_map = {0: [1]}


class SumOfSquares(Kernel):
    function, takes, gives = "sum_of_squares", (1,), (0,)


class Adam(Kernel):
    """(w, m, v, g, numbers) → (w, m, v), in place"""

    __props__ = ("axes",)
    function = "adam"
    destroy_map = {0: [1], 1: [2], 2: [3]}

    def __init__(self, axes: int) -> None:
        super().__init__()
        self.axes, self.takes, self.gives = axes, (axes,) * 4 + (1,), (axes,) * 3
