"""What can be checked of the GPU's set-up with no pygpu and no device."""

import os
import subprocess
import sys

import pytest

from diacritizer import DiacritizerError
from diacritizer.neural.backends import Fused, Scan, backend_for
from diacritizer.neural.gpu.backend import FusedGpu
from diacritizer.neural.settings import TrainingSettings
from tests.support import ROOT

VERSIONED = {"libcuda.so": "libcuda.so.901", "libnvrtc.so": "libnvrtc.so.902", "libcublas.so": "libcublas.so.903"}
# In a process of its own, because a library stays loaded. It opens each name as libgpuarray does.
OPEN_BY_NAME = """
import ctypes, pathlib, sys
from diacritizer.neural import requirements

requirements.CUDA_NAMES = pathlib.Path(sys.argv[1])
for finding in requirements.device_libraries("cuda"):
    print(finding.detail.split(":")[0] if finding.remedy else ctypes.CDLL(finding.detail).identity())
"""


@pytest.mark.parametrize(
    ("layers", "device", "kind"),
    [
        ("fused", "cpu", Fused),
        ("fused", "cuda", FusedGpu),
        ("fused", "opencl0:0", FusedGpu),
        ("scan", "cpu", Scan),
        ("scan", "cuda1", Scan),
    ],
)
def test_the_layers_setting_picks_the_backend(layers, device, kind):
    assert type(backend_for(TrainingSettings(layers=layers), device)) is kind


def test_scan_is_refused_on_opencl():
    with pytest.raises(DiacritizerError, match="no scan on OpenCL"):
        backend_for(TrainingSettings(layers="scan"), "opencl0:0")


def make_library(path, identity):
    source = f'extern "C" int identity() {{ return {identity}; }}'
    command = ["g++", "-shared", "-fPIC", "-x", "c++", "-", f"-Wl,-soname,{path.name}", "-o", path]
    subprocess.run(command, input=source, text=True, check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="CUDA's libraries are named so on Linux")
def test_bare_names_lead_to_the_versioned_libraries_and_a_missing_one_is_named(tmp_path):
    names, chosen = tmp_path / "cuda-names", tmp_path / "chosen"
    chosen.mkdir()
    subprocess.run(["bash", ROOT / ".ci" / "cuda-names", names, *VERSIONED.values()], check=True)

    def opened():
        environment = os.environ | {"LD_LIBRARY_PATH": str(chosen)}
        return subprocess.check_output([sys.executable, "-c", OPEN_BY_NAME, names], env=environment, cwd=ROOT).split()

    make_library(tmp_path / VERSIONED["libnvrtc.so"], 2)
    assert opened() == [b"libcuda.so.901", b"2", b"libcublas.so.903"]
    make_library(chosen / VERSIONED["libcuda.so"], 1)  # a driver that is installed later
    make_library(tmp_path / VERSIONED["libcublas.so"], 3)
    make_library(chosen / "libnvrtc.so", 4)  # the user's own
    assert opened() == [b"1", b"4", b"3"]
