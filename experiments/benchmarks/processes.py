"""Time a whole process, and find its peak memory."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

APPLY = [sys.executable, "-m", "diacritizer", "apply"]
# A child starts out charged with its parent's peak memory, so a small process stands between the two.
_WATCHER = """import os, sys
_, status, used = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
os.write(int(sys.argv[1]), f"{used.ru_utime + used.ru_stime} {used.ru_maxrss}".encode())
sys.exit(os.waitstatus_to_exitcode(status))"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def run_filter(command: Sequence[str], source: Path, target: Path) -> Cost:
    reading, writing = os.pipe()
    with open(source, "rb") as stdin, open(target, "wb") as stdout, open(reading) as report, open(writing, "w"):
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-IS", "-c", _WATCHER, str(writing), *command],
            stdin=stdin,
            stdout=stdout,
            check=True,
            pass_fds=[writing],
        )
        seconds = time.perf_counter() - started
        cpu_seconds, kibibytes = map(float, os.read(report.fileno(), 100).split())
    return Cost(round(seconds, 3), round(cpu_seconds, 3), round(kibibytes * 1024 / 1e6))
