"""Real training steps through pygpu: on CUDA if there is a device, or else on OpenCL."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from diacritizer import DiacritizerError
from diacritizer.neural.backends import Fused, Scan
from diacritizer.neural.checkpoint import TrainingState, load_checkpoint, save_checkpoint
from diacritizer.neural.requirements import gpu
from diacritizer.neural.settings import NetworkSettings
from diacritizer.neural.stack import use_device
from tests.neural.learners import WORD_NETWORK, trained_learner
from tests.support import FIXTURES, complaint

pytestmark = pytest.mark.gpu
# Three letters and three words a line, because OpenCL needs its steps unrolled.
LINES = ["وَ لَ هُ", "بِهِ 1 ."]
SHORT_LINES = ["كَتَبَ", "مِنْ"]
NETWORKS = {"gru": (NetworkSettings("gru", 6, 1, "both", 1, 3), SHORT_LINES), "lstm with words": (WORD_NETWORK, LINES)}


def on_the_device(name, folder):
    """Go on from the CPU's checkpoint. A process keeps its device, so this runs in one of its own."""
    device = "opencl0:0" if gpu().remedy else "cuda"
    try:
        use_device(device)
    except DiacritizerError as error:
        raise AssertionError(f"{error} Without CUDA, install the OpenCL packages named in docs/gpu.md.") from None
    settings, lines = NETWORKS[name]
    learner, losses = trained_learner(
        settings, Scan(unrolled_steps=None if device == "cuda" else 3), 3, lines, load_checkpoint(folder / "cpu.npz")[1]
    )
    save_checkpoint(folder / "gpu.npz", TrainingState(""), learner.state(), {})
    return device, losses, [type(node.op).__name__ for node in learner.step_function.maker.fgraph.toposort()]


@pytest.mark.parametrize("name", NETWORKS)
def test_the_device_trains_as_the_cpu_does(name, tmp_path):
    settings, lines = NETWORKS[name]
    save_checkpoint(
        tmp_path / "cpu.npz", TrainingState(""), trained_learner(settings, Fused(), 1, lines)[0].state(), {}
    )
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        device, losses, operations = pool.submit(on_the_device, name, tmp_path).result()
    on_device = [operation for operation in operations if operation.startswith("Gpu")]
    print(f"\n{name} on {device}: {len(on_device)} of {len(operations)} operations are Gpu*; losses {losses}")
    assert {"GpuDot22", "GpuGemm"} & set(on_device) and not {"Dot22", "Gemm", "Dot"} & set(operations)

    cpu, expected = trained_learner(settings, Fused(), 5, lines)
    assert losses == pytest.approx(expected[1:4], rel=1e-3)
    back, _ = trained_learner(settings, Fused(), 1, lines, load_checkpoint(tmp_path / "gpu.npz")[1])
    for key, weights in cpu.weights().items():
        np.testing.assert_allclose(back.weights()[key], weights, atol=1e-3, err_msg=key)


def test_a_device_that_is_not_there_is_refused(tmp_path):
    assert "Cannot train on cuda99" in complaint(
        "train", FIXTURES / "window.toml", "-o", tmp_path, "--device", "cuda99"
    )
