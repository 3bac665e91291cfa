"""Compile every kernel for CUDA and count a step's launches, with no card. docs/gpu.md says what this needs."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

STAND_IN = os.environ.get("DIACRITIZER_CUDA_STAND_IN")
pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not STAND_IN, reason="DIACRITIZER_CUDA_STAND_IN is not set")]

STEPS = """
import sys
from diacritizer.neural.backends import backend_for
from diacritizer.neural.settings import NetworkSettings, TrainingSettings, WordSettings
from diacritizer.neural.stack import use_device
from tests.neural.learners import trained_learner

use_device("cuda")
lines = [("كَتَبَ " * 50).strip() + "."] * 32  # 200 characters each, without their diacritics
trained_learner({settings}, backend_for(TrainingSettings(), "cuda"), int(sys.argv[1]), lines)
"""
NETWORKS = {
    "gru": "NetworkSettings('gru', 200, 1, 'both', 0, 64)",
    "lstm": "NetworkSettings('lstm', 200, 1, 'both', 0, 64)",
    "lstm with words": "NetworkSettings('lstm', 128, 2, 'both', 0, 32, 128, True, WordSettings(), True, True)",
    "the widest lstm": "NetworkSettings('lstm', 1746, 1, 'forward', 0, 64)",
}


def calls(settings, steps, kernel_cache):
    """The kernels compiled, their launches and the BLAS calls of a process that takes so many steps."""
    # The stand-in's kernels must stay out of the cache that a real card would read.
    flags = f"{os.environ.get('THEANO_FLAGS', '')},gpuarray.cache_path={kernel_cache}"
    done = subprocess.run(
        [sys.executable, "-c", STEPS.format(settings=settings), str(steps)],
        env=os.environ | {"LD_LIBRARY_PATH": STAND_IN, "THEANO_FLAGS": flags},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    (counts,) = re.findall(r"(\d+) kernels compiled, (\d+) launches, (\d+) products", done.stderr)
    return map(int, counts)


@pytest.mark.parametrize("name", NETWORKS)
def test_every_kernel_compiles_and_a_step_makes_under_300_launches(name, tmp_path):
    kernels, *after_one = calls(NETWORKS[name], 1, tmp_path)
    _, *after_two = calls(NETWORKS[name], 2, tmp_path)
    launches, products = (two - one for one, two in zip(after_one, after_two, strict=True))
    print(f"\n{name}: {kernels} kernels; a step makes {launches} launches and {products} BLAS calls")
    assert kernels and launches and products
    assert launches + products < 300
