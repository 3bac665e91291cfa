"""What made a result: the code, the packages and the machine. No path or user's name is recorded."""

import importlib.metadata
import json
import os
import platform
import re
import shutil
import subprocess
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from diacritizer.version import __version__

_PACKAGES = {"theano", "lasagne", "gensim", "numpy", "scipy", "onnx", "onnxruntime", "pygpu"}
_VECTOR_FLAGS = ("avx2", "avx512f", "avx512_bf16", "avx512_vnni", "asimd")


def provenance() -> dict[str, Any]:
    installed = {str(package.name).lower(): package.version for package in importlib.metadata.distributions()}
    return {
        "date": datetime.now(timezone.utc).date().isoformat(),
        "version": __version__,
        "commit": code_commit(),
        "packages": {"python": platform.python_version()}
        | {name: installed[name] for name in sorted(_PACKAGES & set(installed))},
        "hardware": hardware(),
    }


def hardware() -> dict[str, Any]:
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    return {
        "processor": name[1] if name else platform.processor() or platform.machine(),
        "system": f"{platform.system()} {platform.machine()}",
        "cores": os.cpu_count(),
        "vector_instructions": [flag for flag in _VECTOR_FLAGS if flag in text.split()],
    }


def code_commit() -> str | None:
    """From the checkout, or from pip's record of an install by Git URL. None for a plain wheel."""
    root = Path(__file__).parents[2]
    if (root / ".git").exists() and shutil.which("git"):
        command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
    origins = (package.read_text("direct_url.json") for package in importlib.metadata.distributions(name="diacritizer"))
    return json.loads(next(origins, None) or "{}").get("vcs_info", {}).get("commit_id")
