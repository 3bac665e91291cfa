"""Other processors' builds against this one's, which test_layers.py holds to the equations. Needs x86-64."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from diacritizer.neural.fused.ops import COMPILE_FLAGS, KERNELS

pytestmark = pytest.mark.kernels
HERE = Path(__file__).parent
BUILDS = {
    "avx2 under valgrind": (
        ["g++", "-march=haswell"],
        ["valgrind", "--quiet", "--error-exitcode=1", "--leak-check=full"],
    ),
    "avx-512 in software, with sanitizers": (
        ["g++", "-march=x86-64", "-O1", "-fsanitize=address", "-Wno-psabi", "-include", HERE / "avx512_in_software.h"],
        [],
    ),
    "sse2": (["g++", "-march=x86-64"], []),
    "native with sanitizers": (
        ["g++", "-march=native", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover"],
        [],
    ),
    "arm": (["aarch64-linux-gnu-g++", "-static"], ["qemu-aarch64"]),
}


def results(folder, compiler, runner):
    flags = [flag for flag in COMPILE_FLAGS if flag != "-march=native"]
    source = HERE / "kernel_driver.cpp"
    subprocess.run([compiler[0], *flags, *compiler[1:], f"-I{KERNELS}", source, "-o", folder / "driver"], check=True)
    return np.array(subprocess.check_output([*runner, folder / "driver"]).split(), float)


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    return results(tmp_path_factory.mktemp("native"), ["g++", "-march=native"], [])


@pytest.mark.parametrize("build", BUILDS)
def test_another_build_gives_the_same_results(build, native, tmp_path):
    assert len(native) == 140 and np.isfinite(native).all()
    found, in_float32 = results(tmp_path, *BUILDS[build]), 120
    np.testing.assert_allclose(found[:in_float32], native[:in_float32], rtol=1e-3, atol=1e-3)
    np.testing.assert_allclose(found[in_float32:], native[in_float32:], rtol=0.05, atol=0.3)
