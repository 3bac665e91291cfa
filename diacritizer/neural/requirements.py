"""What training needs of the machine, found without importing Theano."""

import importlib.util
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from diacritizer.errors import DiacritizerError


@dataclass(frozen=True)
class Finding:
    subject: str
    found: str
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
    found = shutil.which("g++")
    if not found:
        return Finding("Compiler", "no g++", "Install it: `apt-get install g++`, or `xcode-select --install` on macOS.")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        return Finding("Compiler", "no Python.h", "Install Python's headers: `apt-get install python3-dev`.")
    return Finding("Compiler", found)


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


def require_training_stack() -> None:
    for finding in (python(), libraries(), compiler()):
        if finding.remedy:
            raise DiacritizerError(f"Cannot train ({finding.subject}: {finding.found}). {finding.remedy}")


def blas() -> Finding:
    library = blas_library()
    remedy = "The scan layers will be slow. The `train` extra brings SciPy, whose wheel holds OpenBLAS."
    return Finding("BLAS", library.name) if library else Finding("BLAS", "no OpenBLAS", remedy)


def vector_instructions(found: list[str]) -> Finding:
    remedy = "Training works, but is several times faster on a processor with AVX2, AVX-512 or Arm's NEON."
    return Finding("Vector instructions", ", ".join(found) or "none known", "" if found else remedy)


def gpu() -> Finding:
    if not importlib.util.find_spec("pygpu"):
        return Finding("GPU", "no pygpu", "Run `make gpu-env`, then `.venv-gpu/bin/diacritizer doctor`.")
    import pygpu

    try:
        return Finding("GPU", pygpu.init("cuda").devname)
    except pygpu.gpuarray.GpuArrayException as error:
        remedy = "Install NVIDIA's driver and CUDA toolkit; see docs/gpu.md."
        return Finding("GPU", f"no CUDA device ({gpu_failure(error)})", remedy)


def gpu_failure(error: Exception) -> str:
    """On one line. pygpu's messages are bytes."""
    return " ".join(" ".join(part.decode() if isinstance(part, bytes) else str(part) for part in error.args).split())


def all_findings(instructions: list[str]) -> list[Finding]:
    return [python(), libraries(), compiler(), blas(), vector_instructions(instructions), gpu()]
