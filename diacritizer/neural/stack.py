"""All that Theano 1.0.5 and Lasagne 0.1 need in order to start today. Import them from here."""

import ctypes
import importlib.util
import logging
import os
import platform
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from diacritizer.errors import DiacritizerError
from diacritizer.neural.requirements import blas_flags, device_libraries, gpu_failure, require, require_training_stack

Tensor = Any

require_training_stack()


def _flags() -> str:
    include, lib = Path(sys.prefix, "include"), Path(sys.prefix, "lib")
    flags = {"floatX": "float32", "blas.ldflags": blas_flags(), "print_active_device": "False", "device": "cpu"}
    flags["gcc.cxxflags"] = "-g0"  # debugging symbols take a fifth of the compiler's time
    if importlib.util.find_spec("pygpu"):
        flags["gcc.cxxflags"] += f" -I{include} -L{lib} -Wl,-rpath,{lib}"
        # Theano knows cuDNN only up to version 7, and nothing here needs it.
        flags["dnn.enabled"] = "False"
    # Compiled code holds the BLAS's path and NumPy's layout, so each environment has its own cache.
    flags["base_compiledir"] = str(
        Path(sys.prefix, ".theano") if os.access(sys.prefix, os.W_OK) else Path.home() / ".theano"
    )
    # Of two settings of one flag the last wins, so a user's own still count.
    return ",".join([*(f"{name}='{value}'" for name, value in flags.items()), os.environ.get("THEANO_FLAGS", "")])


@contextmanager
def _environment(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before


def _keep_freed_memory() -> None:
    """Or glibc hands each step's large arrays back, and the next step pays to fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4
        ctypes.CDLL(None).mallopt(mmap_max, 0)
        ctypes.CDLL(None).mallopt(trim_threshold, 1 << 30)


warnings.filterwarnings("ignore", module=r"(theano|lasagne|numpy\.distutils|pygpu)(\.|$)")
# It warns that it cannot find a BLAS named as `-l:file`, which the linker does find.
logging.getLogger("theano.tensor.blas").setLevel(logging.ERROR)
if sysconfig.get_python_version() != "3.10":
    # scan's C loop does not compile on 3.11. Theano falls back to its Python loop.
    sys.modules["theano.scan_module.scan_perform_ext"] = None  # type: ignore[assignment]
with _environment("THEANO_FLAGS", _flags()), warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import theano
    import theano.tensor as T
    from theano.tensor.signal import pool

    # Lasagne 0.1 imports this module under its former name.
    sys.modules["theano.tensor.signal.downsample"] = theano.tensor.signal.downsample = pool
    import lasagne
_keep_freed_memory()

_device = "cpu"


def theano_gpuarray() -> Any:
    """Theano's GPU back end. It is imported on request, because training on the CPU has no use for it."""
    logging.getLogger("theano.gpuarray").setLevel(logging.ERROR)
    return importlib.import_module("theano.gpuarray")


def use_device(device: str) -> None:
    """Move all later work to `cuda`, `cudaN` or `openclP:D`. A process has one device."""
    global _device
    if device == _device:
        return
    if _device != "cpu":
        raise DiacritizerError(f"This process already trains on {_device}. Start another for {device}.")
    if not importlib.util.find_spec("pygpu"):
        raise DiacritizerError(
            f"Cannot train on {device}: pygpu is not installed. Run `make gpu-env`; see docs/gpu.md."
        )
    require(device_libraries(device), f"train on {device}")
    try:
        theano_gpuarray().use(device, force=True)
    except Exception as error:
        raise DiacritizerError(f"Cannot train on {device}: {gpu_failure(error)}. Run `diacritizer doctor`.") from error
    _device = device


__all__ = ["T", "Tensor", "lasagne", "theano", "theano_gpuarray", "use_device"]
