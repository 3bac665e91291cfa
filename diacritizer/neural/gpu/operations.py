"""What each Op computes on the device: check the shapes, make the outputs, call the BLAS and the kernels."""

from functools import cache

import numpy as np

from diacritizer.neural.gpu.launching import (
    DeviceArray,
    empty,
    launch_elementwise,
    launch_sequences,
    pygpu,
    upload,
    zeros,
)

#: The gates that multiply each of the saved vectors: h before the step, and in a GRU also r ⊙ h.
GATE_BLOCKS = {"gru": [(0, 2), (2, 3)], "lstm": [(0, 4)]}


def recurrent(
    cell: str, reverse: bool, x: DeviceArray, mask: DeviceArray, W: DeviceArray, U: DeviceArray, b: DeviceArray
) -> list[DeviceArray]:
    """The output, then the gates and the saved vectors that the gradient needs. sequences.cl gives their shapes."""
    (B, T, D), (directions, H, _) = x.shape, U.shape
    columns = GATE_BLOCKS[cell][-1][1] * H
    if directions not in (1, 2):
        raise ValueError("U must hold one direction or two")
    _expect("mask", mask, B, T)
    _expect("W", W, directions, D, columns)
    _expect("U", U, directions, H, columns)
    _expect("b", b, directions, columns)
    y, gates, saved = empty(B, T, directions * H), empty(directions, B * T, columns), empty(directions, 2, B * T, H)
    for d in range(directions):
        _affine_into(gates[d], x.reshape((B * T, D)), W[d], b[d])
    launch_sequences(cell, "forward", H, B, directions, T, reverse, mask, *_packed(cell, U, False), gates, saved, y)
    return [y, gates, saved]


def recurrent_gradient(
    cell: str,
    reverse: bool,
    x: DeviceArray,
    mask: DeviceArray,
    W: DeviceArray,
    U: DeviceArray,
    gates: DeviceArray,
    saved: DeviceArray,
    dy: DeviceArray,
) -> list[DeviceArray]:
    """The gradients of x, W, U and b."""
    (B, T, D), (directions, H, columns) = x.shape, U.shape
    _expect("dy", dy, B, T, directions * H)
    delta, matrices = empty(*gates.shape), _packed(cell, U, True)
    launch_sequences(cell, "backward", H, B, directions, T, reverse, mask, *matrices, gates, saved, dy, delta)
    dx, dW, dU, db = empty(B * T, D), empty(*W.shape), empty(*U.shape), empty(directions, columns)
    for d in range(directions):
        _affine_gradient_into(dx, dW[d], db[d], x.reshape((B * T, D)), W[d], delta[d], add_to_dx=d > 0)
        for vector, (first, last) in enumerate(GATE_BLOCKS[cell]):
            block = slice(first * H, last * H)
            _multiply(dU[d][:, block], saved[d, vector].T, pygpu.ascontiguousarray(delta[d][:, block]))
    return [dx.reshape(x.shape), dW, dU, db]


def affine(x: DeviceArray, W: DeviceArray, b: DeviceArray) -> list[DeviceArray]:
    _expect("W", W, x.shape[1], b.size)
    y = empty(x.shape[0], b.size)
    _affine_into(y, x, W, b)
    return [y]


def affine_gradient(x: DeviceArray, W: DeviceArray, dy: DeviceArray) -> list[DeviceArray]:
    _expect("dy", dy, x.shape[0], W.shape[1])
    dx, dW, db = empty(*x.shape), empty(*W.shape), empty(W.shape[1])
    _affine_gradient_into(dx, dW, db, x, W, dy)
    return [dx, dW, db]


def sum_rows(table: DeviceArray, rows: np.ndarray) -> list[DeviceArray]:
    sums = empty(len(rows), table.shape[1])
    launch_elementwise("sum_rows", sums.size, rows.shape[1], table.shape[1], table, _checked(rows, table), sums)
    return [sums]


def sum_rows_gradient(table: DeviceArray, rows: np.ndarray, d_sums: DeviceArray) -> list[DeviceArray]:
    return add_rows(zeros(*table.shape), rows, d_sums)


def add_rows(table: DeviceArray, rows: np.ndarray, values: DeviceArray) -> list[DeviceArray]:
    _expect("values", values, len(rows), table.shape[1])
    launch_elementwise("add_rows", values.size, rows.shape[1], table.shape[1], table, _checked(rows, table), values)
    return [table]


def sum_of_squares(values: DeviceArray) -> list[DeviceArray]:
    flat = values.reshape((values.size,))
    return [pygpu.blas.dot(flat, flat, empty(), overwrite_z=True)]


def adam(w: DeviceArray, m: DeviceArray, v: DeviceArray, g: DeviceArray, numbers: np.ndarray) -> list[DeviceArray]:
    for name, values in {"m": m, "v": v, "g": g}.items():
        _expect(name, values, *w.shape)
    _expect("numbers", numbers, 6)
    launch_elementwise("adam", w.size, *numbers.tolist(), w, m, v, g)
    return [w, m, v]


def _expect(name: str, values: DeviceArray, *shape: int) -> None:
    if values.shape != shape:
        raise ValueError(f"{name} has the shape {values.shape}, not {shape}")


def _checked(rows: np.ndarray, table: DeviceArray) -> DeviceArray:
    """Row numbers are checked on the host, where a failure can be raised without waiting for the device."""
    for row in (rows.min(), rows.max()) if rows.size else ():
        if not 0 <= row < table.shape[0]:
            raise ValueError(f"row {row} is not in the table")
    return upload(rows.astype(np.int32))


def _packed(cell: str, U: DeviceArray, transposed: bool) -> list[DeviceArray]:
    directions, H, stride = U.shape
    matrices = []
    for first, last in GATE_BLOCKS[cell]:
        rows, columns = ((last - first) * H, H) if transposed else (H, (last - first) * H)
        packed = empty(directions, rows, columns + -columns % 4)
        sizes = H, stride, first * H, transposed, rows, columns, packed.shape[2]
        launch_elementwise("pack", packed.size, *sizes, U, packed)
        matrices.append(packed)
    return matrices


def _affine_into(y: DeviceArray, x: DeviceArray, W: DeviceArray, b: DeviceArray) -> None:
    if y.size:
        y[:] = b
    _multiply(y, x, W, add=True)


def _affine_gradient_into(
    dx: DeviceArray,
    dW: DeviceArray,
    db: DeviceArray,
    x: DeviceArray,
    W: DeviceArray,
    dy: DeviceArray,
    add_to_dx: bool = False,
) -> None:
    _multiply(dx, dy, W.T, add_to_dx)
    _multiply(dW, x.T, dy)
    count = dy.shape[0]
    _multiply(db.reshape((1, db.size)), _ones(1 << count.bit_length())[:count].reshape((1, count)), dy)


@cache
def _ones(count: int) -> DeviceArray:
    return upload(np.ones(count, np.float32))


def _multiply(product: DeviceArray, left: DeviceArray, right: DeviceArray, add: bool = False) -> None:
    """One BLAS call. The BLAS takes no empty matrix, and writes only to a contiguous one."""
    if not product.size or not left.size:
        if product.size and not add:
            product[:] = 0
    elif product.flags.c_contiguous:
        pygpu.blas.gemm(1, left, right, int(add), product, overwrite_c=True)
    else:
        product[:] = pygpu.blas.gemm(1, left, right, int(add), product.copy(order="C"), overwrite_c=True)
