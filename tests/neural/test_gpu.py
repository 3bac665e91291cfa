"""The GPU backend against the CPU: on CUDA if there is a device, or else on OpenCL."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from diacritizer import DiacritizerError
from diacritizer.neural.backends import Fused, backend_for
from diacritizer.neural.checkpoint import TrainingState, load_checkpoint, save_checkpoint
from diacritizer.neural.requirements import gpu
from diacritizer.neural.settings import NetworkSettings, TrainingSettings
from diacritizer.neural.stack import T, theano, use_device
from diacritizer.runs import open_run
from tests.neural import test_layers
from tests.neural.learners import WHOLE_WORD_NETWORK, trained_learner
from tests.neural.test_layers import LAYOUTS, problem
from tests.support import FIXTURES, complaint, output_of

pytestmark = pytest.mark.gpu
# Batch, steps, inputs, width: around the sizes of a group of sequences and of four columns, then the paper's width.
SHAPES = [(1, 1, 1, 1), (1, 7, 3, 5), (5, 1, 17, 16), (9, 6, 33, 49), (6, 30, 8, 250)]
# Wider than a work group, with room for four sequences at the most, for two, and for one at the most.
WIDE_SHAPES = [(5, 3, 2, 436), (3, 4, 5, 531), (2, 3, 2, 1746)]
NETWORKS = {
    "gru": NetworkSettings("gru", 6, 2, "both", 1, 3),
    "lstm with words": WHOLE_WORD_NETWORK,
}
# Nodes that would mean that a step does its arithmetic on the host, or a time step at a time.
NOT_FUSED_ON_THE_DEVICE = {"Dot", "Dot22", "Gemm", "Sum", "Scan", "Recurrent", "Affine"}


@pytest.fixture(scope="module")
def device():
    if name := os.environ.get("DIACRITIZER_TEST_DEVICE"):
        return name
    return "opencl0:0" if any(finding.remedy for finding in gpu("cuda")) else "cuda"


@pytest.fixture(scope="module")
def on_device(device):
    """Call a function in a process of its own, because a process keeps its device."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(start, device).result()
        print(f"\nTesting on {device}: {gpu(device)[-1].detail}")
        yield lambda function, *arguments: pool.submit(function, *arguments).result()


def start(device):
    use_device(device)
    test_layers.BACKENDS["gpu"] = backend_for(TrainingSettings(), device)


def layer_results(cell, direction, given):
    return [np.asarray(values) for values in test_layers.run(cell, direction, "gpu", *given)]


def assert_agrees_with_scan(results, cell, direction, given):
    expected = test_layers.run(cell, direction, "scan", *given)
    for name, result, reference in zip(["y", "dx", "dW", "dU", "db"], results, expected, strict=True):
        np.testing.assert_allclose(result, reference, atol=1e-4, rtol=1e-4, err_msg=name)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize(("cell", "direction"), LAYOUTS)
def test_outputs_and_gradients_agree_with_scan(on_device, cell, direction, shape):
    given = problem(cell, direction, shape)
    assert_agrees_with_scan(on_device(layer_results, cell, direction, given), cell, direction, given)


@pytest.mark.parametrize("shape", WIDE_SHAPES, ids=str)
@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_wide_layers_agree_with_scan(on_device, cell, shape):
    given = problem(cell, "both", shape)
    if shape[-1] > on_device(widest_layer):
        pytest.skip("the device has less than 48 KB of local memory")
    assert_agrees_with_scan(on_device(layer_results, cell, "both", given), cell, "both", given)


def widest_layer():
    from diacritizer.neural.gpu import launching

    return launching.widest_layer()


def test_a_layer_too_wide_is_refused_before_it_compiles(on_device):
    widest = on_device(widest_layer)
    with pytest.raises(DiacritizerError, match=f"up to {widest}, not {widest + 1}"):
        on_device(learn, NetworkSettings(width=widest + 1), "fused", "cuda", {})


@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_a_sequence_gets_the_same_output_alone_and_in_a_batch(on_device, cell):
    mask, dy, x, *weights = problem(cell, "both", (9, 6, 33, 49))
    together = on_device(layer_results, cell, "both", [mask, dy, x, *weights])[0]
    alone = on_device(layer_results, cell, "both", [mask[6:7], dy[6:7], x[6:7], *weights])[0]
    assert alone.any()
    np.testing.assert_allclose(alone, together[6:7], atol=1e-5)


@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_empty_and_strided_inputs(on_device, cell):
    mask, dy, x, *weights = given = problem(cell, "both", (3, 4, 3, 5))
    for part in (np.s_[:0], np.s_[:, :0]):
        y, _, *gradients = on_device(layer_results, cell, "both", [mask[part], dy[part], x[part], *weights])
        assert y.shape == dy[part].shape and not any(gradient.any() for gradient in gradients)
    assert not any(values.any() for values in on_device(layer_results, cell, "both", [mask * 0, dy, x, *weights]))
    strided = on_device(layer_results, cell, "both", [np.asfortranarray(values) for values in given])
    assert_agrees_with_scan(strided, cell, "both", given)


@pytest.mark.parametrize("place", [0, 2, 3, 4, 5])
def test_a_wrong_shape_raises(on_device, place):
    given = problem("gru", "both", (3, 4, 3, 5))
    for axis in range(given[place].ndim):
        wrong = [*given[:place], np.delete(given[place], 0, axis), *given[place + 1 :]]
        with pytest.raises(ValueError, match="shape"):
            on_device(layer_results, "gru", "both", wrong)


def sums_of_later_rows(table, rows):
    """The sums and their gradient, over a view that starts partway through the table's buffer."""
    shared, numbers = theano.shared(table), T.lmatrix()
    sums = test_layers.BACKENDS["gpu"].sum_rows(shared[1:], numbers)
    function = theano.function([numbers], [sums, theano.grad(None, shared, known_grads={sums: sums})])
    return [np.asarray(values) for values in function(rows)]


def test_rows_that_repeat_are_summed_and_rows_outside_the_table_raise(on_device):
    rng = np.random.default_rng(0)
    table, rows = rng.normal(size=(5, 7)).astype(np.float32), rng.integers(4, size=(300, 3))
    sums, gradient = on_device(sums_of_later_rows, table, rows)
    np.testing.assert_allclose(sums, table[1:][rows].sum(axis=1), atol=1e-5)
    expected = np.zeros(table.shape)
    np.add.at(expected, 1 + rows, sums[:, None])
    np.testing.assert_allclose(gradient, expected, rtol=1e-4, atol=1e-3)
    for row in (-1, 4, 2**32):
        with pytest.raises(ValueError, match=f"row {row} is not in the table"):
            on_device(sums_of_later_rows, table, [[0], [row]])


def allocate_too_much():
    from diacritizer.neural.gpu.launching import empty

    empty(2**20, 2**20)


def test_a_full_device_is_a_memory_error(on_device):
    with pytest.raises(MemoryError):
        on_device(allocate_too_much)


def learn(settings, layers, device, state, dropout=0):
    backend = backend_for(TrainingSettings(layers=layers), device)
    learner, losses = trained_learner(settings, backend, 3, state=state, weight_decay=0.5, dropout=dropout)
    return learner.state(), losses, [type(node.op).__name__ for node in learner.step_function.maker.fgraph.apply_nodes]


@pytest.mark.parametrize("layers", ["fused", "scan"])
@pytest.mark.parametrize("name", NETWORKS)
def test_training_moves_to_the_device_and_back(on_device, device, name, layers, tmp_path):
    if layers == "scan" and device.startswith("opencl"):
        pytest.skip("Theano has no scan on OpenCL")

    def through_a_checkpoint(state):
        save_checkpoint(tmp_path / "checkpoint.npz", TrainingState(), state, {})
        return load_checkpoint(tmp_path / "checkpoint.npz")[1]

    def on_cpu(steps, state=None):
        return trained_learner(NETWORKS[name], Fused(), steps, state=state, weight_decay=0.5)

    first = through_a_checkpoint(on_cpu(1)[0].state())
    state, losses, operations = on_device(learn, NETWORKS[name], layers, device, first)
    if layers == "fused":
        assert "GpuRecurrentGradient" in operations and NOT_FUSED_ON_THE_DEVICE.isdisjoint(operations)
        # The host waits for the gradient's norm and the loss. On OpenCL, Theano also takes the loss's two maxima there.
        assert operations.count("HostFromGpu") == (4 if device.startswith("opencl") else 2)
    cpu, expected = on_cpu(5)
    assert losses == pytest.approx(expected[1:4], rel=1e-4)
    for key, values in on_cpu(1, through_a_checkpoint(state))[0].state().items():
        np.testing.assert_allclose(values, cpu.state()[key], atol=2e-4, err_msg=key)


def test_dropout_drops_the_same_outputs_as_on_the_cpu(on_device, device):
    expected = learn(WHOLE_WORD_NETWORK, "fused", "cpu", None, 0.3)[1]
    assert on_device(learn, WHOLE_WORD_NETWORK, "fused", device, None, 0.3)[1] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("settings", ["window.toml", "network.toml"])
def test_the_command_trains_as_on_the_cpu(device, settings, tmp_path):
    for name in ("cpu", device):
        output_of("train", FIXTURES / settings, "-o", tmp_path / name, "--device", name)
    cpu, other = open_run(tmp_path / "cpu"), open_run(tmp_path / device)
    assert other.record["provenance"]["device"] == device
    expected, losses = ([epoch["loss"] for epoch in run.record["curve"]] for run in (cpu, other))
    assert losses == pytest.approx(expected, rel=1e-3) and losses[-1] < 0.8 * losses[0]
    assert other.predicted("dev") == cpu.predicted("dev")


@pytest.mark.parametrize("absent", ["cuda99", "opencl0:99", "opencl99:0"])
def test_a_device_that_is_not_there_is_refused(absent, tmp_path):
    line = complaint("train", FIXTURES / "window.toml", "-o", tmp_path, "--device", absent)
    assert f"Cannot train on {absent}" in line
