"""The tool leaves no file in the home folder and opens no socket, whichever way it is entered."""

import subprocess
import sys

import pytest

from tests.support import ROOT, STORED

# Telemetry runs in onnxruntime's own threads, which only the operating system's view of the process shows.
REPORT = """
import glob, os
links = [os.path.realpath(path) for path in glob.glob("/proc/self/fd/*")]
print(sum("socket:" in link or link.startswith(os.environ["HOME"]) for link in links))
"""
ENTRY_POINTS = {
    "import": "import diacritizer, onnxruntime",
    "python": "import diacritizer; diacritizer.diacritize('باب')",
    "a stored model": f"import diacritizer; diacritizer.diacritize('باب', model={str(STORED / 'network')!r})",
    "apply": "from diacritizer.cli.main import commands; commands.main(['apply'], standalone_mode=False)",
    "baselines": "import runpy; runpy.run_path('experiments/benchmarks/run_baseline.py')",
}
FORK = """
import os, sys, diacritizer
diacritizer.diacritize("باب")
if not (child := os.fork()):
    sys.exit(diacritizer.diacritize("باب") == "باب")
print(os.waitpid(child, 0)[1])
"""


def output_in_a_clean_environment(program, home):
    """`CI=true` alone would turn the telemetry off, so nothing is inherited."""
    command = [sys.executable, "-X", "utf8", "-c", program]
    return subprocess.run(
        command, env={"HOME": str(home)}, cwd=ROOT, input=b"", capture_output=True, timeout=60, check=True
    ).stdout


@pytest.mark.parametrize("entry", ENTRY_POINTS)
def test_nothing_is_left_or_opened(entry, tmp_path):
    assert output_in_a_clean_environment(ENTRY_POINTS[entry] + REPORT, tmp_path) == b"0\n"
    assert not list(tmp_path.iterdir())


def test_a_forked_child_exits(tmp_path):
    assert output_in_a_clean_environment(FORK, tmp_path) == b"0\n"
