"""What training needs of the machine, found without importing Theano."""

import ctypes
import importlib.util
import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from diacritizer.errors import DiacritizerError

#: libgpuarray opens libraries by bare names, which NVIDIA's runtime packages and many drivers lack. `make gpu-env`
#: fills this folder with empty libraries that have those names and depend on the real ones.
CUDA_NAMES = Path(sys.prefix, "lib", "cuda-names")
CUDA_LIBRARIES = [
    ("NVIDIA's driver", "libcuda.so", "Install the driver, version 525 or later, so that `nvidia-smi` lists the card."),
    ("NVRTC", "libnvrtc.so", "Run `make gpu-env`, which brings it, and use .venv-gpu."),
    ("cuBLAS", "libcublas.so", "Run `make gpu-env`, which brings it, and use .venv-gpu."),
]
OPENCL_LIBRARIES = [
    ("OpenCL", "libOpenCL.so", "Only OpenCL devices need it: `apt-get install ocl-icd-opencl-dev`."),
    ("CLBlast", "libclblast.so", "Only OpenCL devices need it: `apt-get install libclblast-dev`."),
]


@dataclass(frozen=True)
class Finding:
    subject: str
    detail: str
    #: Empty where nothing is lacking.
    remedy: str = ""


def python() -> Finding:
    remedy = "Training needs Python 3.10 or 3.11; `make install` finds or fetches one."
    return Finding("Python", sys.version.split()[0], "" if sys.version_info < (3, 12) else remedy)


def libraries() -> Finding:
    missing = [name for name in ("theano", "lasagne", "gensim", "onnx") if not importlib.util.find_spec(name)]
    if missing:
        return Finding(
            "Training libraries", f"no {', '.join(missing)}", 'Run `pip install ".[train]"` in the project\'s folder.'
        )
    return Finding("Training libraries", "installed")


def compiler() -> Finding:
    path = shutil.which("g++")
    if not path:
        return Finding("Compiler", "no g++", "Install it: `apt-get install g++`, or `xcode-select --install` on macOS.")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        return Finding("Compiler", "no Python.h", "Install Python's headers: `apt-get install python3-dev`.")
    return Finding("Compiler", path)


def blas_library() -> Path | None:
    """The OpenBLAS inside SciPy's wheel, or a conda environment's."""
    scipy = importlib.util.find_spec("scipy")
    beside_scipy = (
        Path(scipy.origin).parent.with_name("scipy.libs").glob("libopenblas*") if scipy and scipy.origin else []
    )
    return next(iter([*beside_scipy, *Path(sys.prefix, "lib").glob("libopenblas.so*")]), None)


def blas_flags() -> str:
    library = blas_library()
    return f"-L{library.parent} -l:{library.name}" if library else ""


def require(findings: list[Finding], action: str) -> None:
    """Raise a DiacritizerError that names the first lack and its remedy."""
    for finding in findings:
        if finding.remedy:
            raise DiacritizerError(f"Cannot {action} ({finding.subject}: {finding.detail}). {finding.remedy}")


def require_training_stack() -> None:
    require([python(), libraries(), compiler()], "train")


def blas() -> Finding:
    library = blas_library()
    remedy = "The scan layers will be slow. The `train` extra brings SciPy, whose wheel holds OpenBLAS."
    return Finding("BLAS", library.name) if library else Finding("BLAS", "no OpenBLAS", remedy)


def vector_instructions(names: list[str]) -> Finding:
    remedy = "Training works, but is several times faster on a processor with AVX2, AVX-512 or Arm's NEON."
    return Finding("Vector instructions", ", ".join(names) or "none known", "" if names else remedy)


def device_libraries(device: str) -> list[Finding]:
    """Load the libraries that a `cuda` or `opencl` device needs, so that libgpuarray finds them by name.

    One that the user has put on LD_LIBRARY_PATH comes first, then the environment's own, then the system's.
    """
    chosen = [Path(folder) for folder in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep) if folder]
    findings = []
    for subject, name, remedy in CUDA_LIBRARIES if device.startswith("cuda") else OPENCL_LIBRARIES:
        path = next((folder / name for folder in [*chosen, CUDA_NAMES] if (folder / name).exists()), name)
        try:
            ctypes.CDLL(str(path))
            findings.append(Finding(subject, name))
        except OSError as error:
            findings.append(Finding(subject, str(error), remedy))
    return findings


def gpu(device: str = "cuda") -> list[Finding]:
    """Each library that the device needs, and then the device itself if none of them is lacking."""
    if not importlib.util.find_spec("pygpu"):
        return [Finding("GPU", "no pygpu", "Run `make gpu-env`, then `.venv-gpu/bin/diacritizer doctor`.")]
    findings = device_libraries(device)
    if any(finding.remedy for finding in findings):
        return findings
    import pygpu

    subject = f"GPU {device}"
    try:
        return [*findings, Finding(subject, pygpu.init(device).devname)]
    except (pygpu.gpuarray.GpuArrayException, ValueError) as error:
        return [*findings, Finding(subject, gpu_failure(error), "Check the card and its driver; see docs/gpu.md.")]


def gpu_failure(error: Exception) -> str:
    """On one line. pygpu's messages are bytes."""
    return " ".join(" ".join(part.decode() if isinstance(part, bytes) else str(part) for part in error.args).split())


def all_findings(instructions: list[str]) -> list[Finding]:
    devices = gpu("cuda")
    if importlib.util.find_spec("pygpu") and any(finding.remedy for finding in devices):
        devices += gpu("opencl0:0")
    return [python(), libraries(), compiler(), blas(), vector_instructions(instructions), *devices]
