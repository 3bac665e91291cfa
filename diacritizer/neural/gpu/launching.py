"""Compile the kernels for the process's device, and launch them."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.neural.stack import theano_gpuarray

gpuarray = theano_gpuarray()
pygpu = gpuarray.pygpu  # None where it is not installed
#: A `pygpu.gpuarray.GpuArray`.
DeviceArray = Any

SOURCES = Path(__file__).parent
ELEMENTWISE_THREADS = 256
SEQUENCE_THREADS = 512
#: With up to four sequences, a work group waits on U's weights longer than it multiplies by them.
SEQUENCES_A_GROUP = (4, 2, 1)
#: What CUDA gives a kernel. Larger devices get no more, so that tests on them cover the same layouts.
MOST_LOCAL_BYTES = 48 * 1024
#: Left for the OpenCL runtime's own use, and for padding.
SPARE_LOCAL_BYTES = 256
#: The LSTM's backward kernel needs the most local memory: six vectors of state, and one of partial sums.
LOCAL_VECTORS = 7


def context() -> Any:
    return gpuarray.get_context(None)


def empty(*shape: int) -> DeviceArray:
    try:
        return pygpu.empty(shape, "float32", context=context())
    except pygpu.gpuarray.GpuArrayException as error:
        raise MemoryError(f"no room on the device for {shape}") from error


def zeros(*shape: int) -> DeviceArray:
    return pygpu.zeros(shape, "float32", context=context())


def upload(values: np.ndarray) -> DeviceArray:
    return pygpu.array(values, order="C", context=context())


def whole(values: DeviceArray) -> DeviceArray:
    """The array or a copy, in C order from the start of its buffer. A kernel is handed the buffer alone."""
    return values if values.flags.c_contiguous and not values.offset else values.copy(order="C")


def launch_elementwise(name: str, count: int, *arguments: Any) -> None:
    """Run a kernel of elementwise.cl on `count` elements."""
    if count:
        kernel = _kernel(("elementwise",), name, ("uint64", *map(_type_of, arguments)))
        threads = min(ELEMENTWISE_THREADS, kernel.maxlsize)
        kernel(count, *arguments, gs=-(-count // threads), ls=threads)


def launch_sequences(cell: str, name: str, width: int, batch: int, directions: int, *arguments: Any) -> None:
    """Run a cell's `forward` or `backward` kernel, with a work group for every few sequences of each direction."""
    if batch:
        sequences = sequences_a_group(width)
        sizes = {"H": width, "SEQUENCES": sequences, "THREADS": SEQUENCE_THREADS, "LOCAL_FLOATS": _local_floats()}
        kernel = _kernel(("sequences", cell), name, ("int32", *map(_type_of, arguments)), **sizes)
        threads = min(SEQUENCE_THREADS, kernel.maxlsize)
        kernel(batch, *arguments, gs=(-(-batch // sequences), directions), ls=(threads, 1))


def sequences_a_group(width: int) -> int:
    """How many sequences of this width fit in a work group's local memory.

    Raises:
        DiacritizerError: Not even one does.
    """
    widest = widest_layer()
    if width > widest:
        raise DiacritizerError(
            f"The fused layers on this device take a width of up to {widest}, not {width}. "
            'Narrow the layer, or train on the CPU, or set training.layers = "scan" on CUDA.'
        )
    return next(count for count in SEQUENCES_A_GROUP if count * width <= widest)


def widest_layer() -> int:
    return _local_floats() // LOCAL_VECTORS


def _local_floats() -> int:
    return (min(context().lmemsize, MOST_LOCAL_BYTES) - SPARE_LOCAL_BYTES) // 4


def _type_of(argument: Any) -> Any:
    return {bool: "int32", int: "int32", float: "float32"}.get(type(argument), pygpu.gpuarray.GpuArray)


@cache
def _kernel(files: tuple[str, ...], name: str, types: tuple, **sizes: int) -> Any:
    lines = ['#include "cluda.h"', *(f"#define {macro} {value}" for macro, value in sizes.items())]
    lines += [(SOURCES / f"{file}.cl").read_text("utf-8") for file in files]
    return pygpu.gpuarray.GpuKernel("\n".join(lines), name, types, context=context())
