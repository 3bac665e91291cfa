"""What a command's output may replace, how several inputs are joined, and how a command is stopped."""

import errno
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from diacritizer import DiacritizerError
from diacritizer.cli import main
from tests.support import COMMAND, MARKED, STORED


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a", "b"):
        Path(name).write_text("ذَهَبَ\n", "utf-8")
    return tmp_path


def call(line):
    return CliRunner().invoke(main.commands, line.split(), catch_exceptions=False).stdout_bytes


def shell(line):
    script = f'D() {{ {shlex.join(COMMAND)} "$@"; }}; ulimit -f 1000; {line}'
    return subprocess.run(["sh", "-c", script], capture_output=True, text=True, stdin=subprocess.DEVNULL)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "strip a b -o a",
        "strip a b -o soft",
        "strip a b -o hard",
        "apply a --json -o a",
        "apply a --words b -o b",
        "apply b --words b -o b",
        "apply a --model renamed -o renamed",
        "strip a -o other.onnx",
        "compare a --gold b -o a",
        "compare a --gold b -o b",
        "compare run -o run/run.json",
        "strip a -o into-run",
        "strip run/dev.gold.txt -o run/dev.gold.txt",
        "strip a -o stopped/checkpoint.npz",
        "strip a -o stopped/run.json",
    ],
)
def test_no_output_replaces_an_input_a_model_or_a_runs_file(folder, line):
    shutil.copytree(STORED / "window", "run")
    for copy in ("renamed", "other.onnx"):
        shutil.copy("run/model.onnx", copy)
    os.mkdir("stopped")
    Path("stopped/checkpoint.npz").write_text("weights")
    os.symlink("b", "soft")
    os.symlink("run/run.json", "into-run")
    os.link("b", "hard")
    before = contents(folder)
    with pytest.raises(DiacritizerError, match="not overwritten"):
        call(line)
    assert contents(folder) == before


def test_a_new_file_may_join_a_run():
    shutil.copytree(STORED / "window", "run")
    call("compare run -o run/report.txt")
    assert Path("run/report.txt").read_bytes() == call("compare run")


def test_a_utf8_file_is_not_edited_as_cp1256():
    Path("a").write_text(MARKED, "utf-8")
    with pytest.raises(DiacritizerError, match="a is UTF-8"):
        call("apply --encoding cp1256 a -o a")
    assert Path("a").read_text("utf-8") == MARKED


@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "link"])
def test_an_open_descriptor_is_written_where_it_stands(name):
    with open("log", "wb", buffering=0) as log:
        os.symlink(f"/dev/fd/{log.fileno()}", "link")
        log.write(b"before\n")
        call(f"strip a -o {name.format(log.fileno())}")
        log.write(b"after\n")
    assert Path("log").read_text("utf-8") == "before\nذهب\nafter\n"


def test_standard_streams_append():
    shell("D strip a -o /dev/stdout >> b; D strip a -o /dev/stderr 2>> b")
    assert Path("b").read_text("utf-8") == "ذَهَبَ\nذهب\nذهب\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("D strip < a >> a", "both an input and the output"),
        ("D strip b a -o /dev/stdout >> a", "both an input and the output"),
        ("D strip <&-", "closed"),
        ("D strip a >&-", "closed"),
        ("ln -s loop loop; D strip a -o loop", "loop: Too many levels of symbolic links"),
    ],
)
def test_a_wrong_redirection_gets_one_line(folder, line, cause):
    before, done = contents(folder), shell(line)
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1
    assert contents(folder) == before


def test_closed_streams_that_are_not_needed_do_no_harm():
    assert shell("D strip a -o a <&- >&- 2>&-").returncode == 0
    assert Path("a").read_text("utf-8") == "ذهب\n"


@pytest.mark.parametrize(
    ("inputs", "joined"),
    [
        ([("ذهب", "utf-8"), ("عاد", "utf-8")], ("ذهب\nعاد", "utf-8")),
        ([("1\r\n2", "utf-8"), ("", "utf-8"), ("3\r", "utf-8"), ("4", "utf-8")], ("1\r\n2\r\n3\r4", "utf-8")),
        ([("\ufeff1\n", "utf-8"), ("\ufeff2\ufeff\n", "utf-8")], ("\ufeff1\n2\ufeff\n", "utf-8")),
        ([("\ufeff", "utf-8"), ("1", "utf-8"), ("\ufeff", "utf-8")], ("\ufeff1", "utf-8")),
        ([("\ufeffذهب", "utf-16-le"), ("\ufeffعاد", "utf-16-be")], ("\ufeffذهب\nعاد", "utf-16-le")),
        ([("", "utf-16-le"), ("\ufeff1", "utf-16-be"), ("\ufeff2", "utf-16-le")], ("\ufeff1\n2", "utf-16-be")),
    ],
)
def test_several_inputs_make_one_readable_text(inputs, joined):
    for number, (text, encoding) in enumerate(inputs):
        Path(str(number)).write_bytes(text.encode(encoding))
    assert call(f"strip --encoding {joined[1][:6]} {' '.join(map(str, range(len(inputs))))}") == str.encode(*joined)


@pytest.mark.parametrize(
    ("stop", "inherited", "status"),
    [(signal.SIGHUP, signal.SIG_DFL, 129), (signal.SIGQUIT, signal.SIG_DFL, 131), (signal.SIGHUP, signal.SIG_IGN, 0)],
)
def test_a_hangup_leaves_nothing_unless_it_is_ignored(stop, inherited, status):
    os.mkdir("out")
    with subprocess.Popen(
        [*COMMAND, "strip", "-o", "out/text"], stdin=subprocess.PIPE, preexec_fn=lambda: signal.signal(stop, inherited)
    ) as process:
        while process.poll() is None and not os.listdir("out"):
            time.sleep(0.02)
        process.send_signal(stop)
    assert (process.returncode, os.listdir("out")) == (status, [] if status else ["text"])


@pytest.mark.parametrize(
    ("windows", "filename", "quiet"), [(True, None, True), (True, "a?", False), (False, None, False)]
)
def test_windows_closed_pipe_is_quiet(capsys, monkeypatch, windows, filename, quiet):
    @click.command()
    def write():
        raise OSError(errno.EINVAL, "Invalid argument", filename)

    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe, monkeypatch.context() as patch, pytest.raises(SystemExit, match="1"):
        patch.setattr(main, "_ON_WINDOWS", windows)
        patch.setattr(main, "_exit_on_signals", lambda: None)
        patch.setattr(sys, "argv", ["write"])
        patch.setattr(sys, "stdout", pipe)
        main.run_command(write)
    assert (capsys.readouterr().err == "") == quiet
