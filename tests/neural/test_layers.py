from functools import cache

import numpy as np
import pytest

from diacritizer.neural.backends import Fused, Scan
from diacritizer.neural.fused import ops
from diacritizer.neural.layers import CELLS
from diacritizer.neural.stack import T, lasagne, theano
from tests.neural.equations import layer_output

BACKENDS = {"scan": Scan(), "fused": Fused(), "half": Fused("half")}
LAYOUTS = [(cell, direction) for cell in CELLS for direction in ("forward", "backward", "both")]
# Batch, steps, inputs, width: around the sizes of a vector, a tile, a panel and a task.
SHAPES = [(1, 1, 1, 1), (1, 7, 3, 5), (5, 1, 17, 16), (9, 6, 33, 49), (67, 9, 50, 19)]


@cache
def compiled(cell, direction, backend):
    x, mask, dy = T.ftensor3(), T.fmatrix(), T.ftensor3()
    inputs = lasagne.layers.InputLayer((None, None, 1), x), lasagne.layers.InputLayer((None, None), mask)
    layer = CELLS[cell](*inputs, 1, direction, np.random.default_rng(0), "layer")
    y = lasagne.layers.get_output(layer, backend=BACKENDS[backend])
    return layer, theano.function([x, mask, dy], [y, *theano.grad((y * dy).sum(), [x, *layer.get_params()])])


def run(cell, direction, backend, mask, dy, x, *weights):
    layer, function = compiled(cell, direction, backend)
    for parameter, value in zip(layer.get_params(), weights, strict=True):
        parameter.set_value(value)
    return function(x, mask, dy)


def problem(cell, direction, shape):
    """A mask with ragged ends, holes and an empty row; a gradient for the output; and x, W, U and b."""
    (B, steps, D, H), rng = shape, np.random.default_rng(shape)
    count, columns = 1 + (direction == "both"), len(CELLS[cell].gates) * H
    mask = (np.arange(steps) < rng.integers(0, steps + 1, (B, 1))) & (rng.random((B, steps)) < 0.9)
    mask[0] = True
    scaled = [
        ((B, steps, count * H), 1),
        ((B, steps, D), 1),
        ((count, D, columns), D),
        ((count, H, columns), H),
        ((count, columns), 1),
    ]
    return [np.float32(mask), *(np.float32(rng.normal(0, fan**-0.5, size)) for size, fan in scaled)]


@pytest.mark.parametrize("backend", ["scan", "fused"])
@pytest.mark.parametrize(("cell", "direction"), LAYOUTS)
def test_outputs_and_gradients_follow_the_papers_equations(cell, direction, backend):
    reads_backward, rng = compiled(cell, direction, backend)[0].reads_backward, np.random.default_rng(0)
    mask, dy, *values = problem(cell, direction, (4, 5, 3, 7))
    y, *gradients = run(cell, direction, backend, mask, dy, *values)
    np.testing.assert_allclose(y, layer_output(cell, reads_backward, mask, *values), atol=1e-5)
    for place, gradient in enumerate(gradients):
        nudge = rng.normal(0, 1e-6, gradient.shape)
        ends = ([*values[:place], values[place] + sign * nudge, *values[place + 1 :]] for sign in (1, -1))
        above, below = ((layer_output(cell, reads_backward, mask, *end) * dy).sum() for end in ends)
        assert (gradient * nudge).sum() == pytest.approx((above - below) / 2, rel=1e-3)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("cell", "direction"), LAYOUTS)
def test_fused_agrees_with_scan_and_with_itself_on_any_threads(cell, direction, shape):
    given = problem(cell, direction, shape)
    found = []
    for threads in (1, 2, 5):
        ops.THREADS.set_value(threads)
        found.append(run(cell, direction, "fused", *given))
    for reference, one, *others in zip(run(cell, direction, "scan", *given), *found, strict=True):
        np.testing.assert_allclose(one, reference, atol=1e-4, rtol=1e-4)
        assert all(np.array_equal(one, other) for other in others)


@pytest.mark.parametrize("shape", SHAPES)
def test_half_precision_is_close(shape):
    given = problem("lstm", "both", shape)
    for rough, exact in zip(run("lstm", "both", "half", *given), run("lstm", "both", "fused", *given), strict=True):
        assert np.linalg.norm(rough - exact) <= 0.02 * np.linalg.norm(exact)


@pytest.mark.parametrize("place", [0, 2, 3, 4, 5])
def test_a_wrong_shape_raises(place):
    given = problem("gru", "both", (3, 4, 5, 6))
    for axis in range(given[place].ndim):
        with pytest.raises(ValueError, match="shape"):
            run("gru", "both", "fused", *given[:place], np.delete(given[place], 0, axis), *given[place + 1 :])


def test_empty_and_strided_inputs():
    mask, dy, x, *weights = problem("lstm", "both", (3, 4, 5, 6))
    assert not any(values.any() for values in run("lstm", "both", "fused", mask * 0, dy, x, *weights))
    assert run("lstm", "both", "fused", mask[:0], dy[:0], x[:0], *weights)[0].shape == (0, 4, 12)
    strided = run("lstm", "both", "fused", mask, dy, np.asfortranarray(x), *weights)
    assert np.array_equal(strided[0], run("lstm", "both", "fused", mask, dy, x, *weights)[0])


def test_a_row_outside_the_table_and_a_wrong_type_raise():
    table, rows = T.fmatrix(), T.lmatrix()
    with pytest.raises(ValueError, match="row 2 is not in the table"):
        theano.function([table, rows], ops.SumRows()(table, rows))(np.ones((2, 3), np.float32), [[2]])
    with pytest.raises(TypeError, match="float32"):
        ops.SumRows()(T.dmatrix(), rows)
