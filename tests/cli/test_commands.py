import json
import os
import resource
import signal
import subprocess
import time

import onnx
import pytest

from diacritizer import diacritize, strip
from diacritizer.cli.main import COMMANDS
from diacritizer.scoring.mlf import format_mlf
from tests.support import COMMAND, FIXTURES, MARKED, STORED, complaint, output_of, run

BARE = strip(MARKED)
GOLD = FIXTURES / "marked.txt"
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_and_a_wrong_option_one_line(command):
    assert "Example" in output_of(command, "--help")
    assert "--help" in complaint(command, "--nonsense")


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        ("utf-8", "utf-8"),
        ("utf-8-sig", "utf-8"),
        ("utf-8", "utf-8-sig"),
        ("cp1256", "windows-1256"),
        ("utf-16", "utf-16"),
        ("utf-16-be", "utf-16"),
    ],
)
def test_bytes_come_back_in_their_own_encoding_in_an_ascii_locale(saved, named):
    text = "\ufeff" * (saved == "utf-16-be") + BARE.replace("\n", "\r\n").rstrip()
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    marked = run("apply", "--encoding", named, stdin=text.encode(saved), env=ascii_locale).stdout
    assert marked == diacritize(text).encode(saved)
    assert run("strip", "--encoding", named, stdin=marked).stdout == text.encode(saved)


def test_options_match_pythons():
    assert output_of(
        "apply", GOLD, "--overwrite", "--pausal", "--no-case-endings", "--threads", 2, "--model", STORED / "hmm"
    ) == diacritize(MARKED, overwrite=True, pausal=True, case_endings=False, model=STORED / "hmm")


def test_buckwalter_both_ways():
    text = "\ufeffكَتَبَ Ali {1}\\\r\n"
    assert output_of("buckwalter", "--reverse", stdin=output_of("buckwalter", stdin=text)) == text


def test_json_offsets_are_within_each_line():
    lines = ["Ali ذهب\u2028الولد\r\n", "\n", "عاد " * 9000]
    records = [json.loads(line) for line in output_of("apply", "--json", stdin="".join(lines)).splitlines()]
    assert [record["line"] for record in records] == [1, 2, 3, 3]
    assert "".join(record["marked"] for record in records) == diacritize("".join(lines))
    words = [
        (lines[record["line"] - 1][word["start"] : word["end"]], strip(word["marked"]))
        for record in records
        for word in record["words"]
    ]
    assert len(words) == 9002 and all(typed == found for typed, found in words)


@pytest.mark.parametrize(
    "content",
    [BARE.encode("cp1256"), BARE.encode("utf-16"), BARE.encode("utf-16-le"), b"\x89PNG\0\0", BARE.encode()[:3]],
)
def test_undecodable_input_is_named_and_replaces_nothing(tmp_path, content):
    (tmp_path / "in.txt").write_bytes(content)
    (tmp_path / "out.txt").write_text("old")
    line = complaint("apply", "in.txt", "-o", "out.txt", cwd=tmp_path)
    assert "in.txt" in line and "--encoding" in line
    assert sorted(os.listdir(tmp_path)) == ["in.txt", "out.txt"] and (tmp_path / "out.txt").read_text() == "old"


def test_bad_models(tmp_path):
    model = onnx.load(STORED / "window" / "model.onnx")
    (tmp_path / "cut.onnx").write_bytes(model.SerializeToString()[:500])
    model.metadata_props[0].value = '{"format": 99}'
    onnx.save(model, tmp_path / "new.onnx")
    for name, cause in (("gone.onnx", "no model"), ("cut.onnx", "cut short"), ("new.onnx", "Upgrade")):
        line = complaint("apply", "--model", tmp_path / name)
        assert name in line and cause in line


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["apply", FIXTURES], "is a directory"),
        (["apply", "gone.txt"], "does not exist"),
        (["apply", GOLD, "-o", "gone/out.txt"], "folder does not exist"),
        (["apply", GOLD, "-o", "/dev/full"], "No space"),
        (["apply", "--encoding", "base64"], "no encoding"),
        (["apply", "--threads", "0"], "--threads"),
        (["score", GOLD, FIXTURES / "README.md"], "line 1"),
        (["train", GOLD], "line 1"),
        (["train", FIXTURES / "hmm.toml", "--device", "tpu"], "cpu, cuda"),
        (["train", FIXTURES / "hmm.toml", "--device", "cuda"], "HMM"),
        (["compare", GOLD, GOLD], "--gold"),
        (["check", FIXTURES], "not a finished run"),
        (["evaluate", GOLD, "-o", FIXTURES], "not empty"),
        (["diacritise"], "No such command"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause, tmp_path):
    assert cause in complaint(*arguments, cwd=tmp_path)


def test_a_file_can_be_marked_in_place_but_not_appended_to_itself(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text(BARE, "utf-8")
    output_of("apply", path, "-o", path)
    with open(path, "ab") as itself:
        assert subprocess.run([*COMMAND, "apply", path], stdout=itself, stderr=subprocess.DEVNULL).returncode == 1
    assert path.read_text("utf-8") == diacritize(BARE)


def test_a_line_comes_out_before_the_next_goes_in_and_a_closed_pipe_is_quiet():
    line = BARE.splitlines(keepends=True)[0]
    with subprocess.Popen([*COMMAND, "apply", "--threads", "2"], bufsize=0, **PIPES) as process:
        process.stdin.write(line.encode())
        assert process.stdout.readline().decode() == diacritize(line)
        process.stdout.close()
        process.stdin.write(line.encode())
        assert process.stderr.read() == b""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_file(tmp_path, stop):
    def heed_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*COMMAND, "apply", "-o", tmp_path / "out.txt"], bufsize=0, preexec_fn=heed_interrupts, **PIPES
    ) as process:
        process.stdin.write(BARE.encode())
        while process.poll() is None and not any(path.stat().st_size for path in tmp_path.iterdir()):
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.wait() == 128 + stop and b"Traceback" not in process.stderr.read()
    assert not os.listdir(tmp_path)


def test_a_write_that_fails_halfway_leaves_no_file(tmp_path):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert "out.txt" in complaint("strip", GOLD, "-o", tmp_path / "out.txt", preexec_fn=little_room)
    assert not os.listdir(tmp_path)


def test_score():
    predicted = MARKED.replace("ذَهَبَ", "ذُهَبَ").replace("الْوَلَدُ", "الْوَلَدِ")
    printed = output_of("score", GOLD, "--diff", stdin=predicted).splitlines()
    assert printed[:5] == [
        "Ending errors, in 1 words",
        "line 1\tالْوَلَدُ\tالْوَلَدِ\tletter 5 د: kasra for damma",
        "",
        "Stem errors, in 1 words",
        "line 1\tذَهَبَ\tذُهَبَ\tletter 1 ذ: damma for fatha",
    ]
    assert "SENT: %Correct=95.83 [H=23, S=1, N=24]" in printed
    figures = json.loads(output_of("score", GOLD, "-", "--json", "--relaxed", stdin=predicted))
    assert {"der", "wer", "der_no_ending", "wer_no_ending", "der_last", "correction_rate"} <= set(figures)
    assert "count:relaxed" in figures["signature"]


def test_score_takes_label_files(tmp_path):
    (tmp_path / "gold.mlf").write_text(format_mlf({"s1": ["a", "b"]}))
    assert "WORD: %Corr=50.00, Acc=0.00 [H=1, D=1, S=0, I=1, N=2]" in output_of(
        "score", tmp_path / "gold.mlf", stdin=format_mlf({"s1": ["b", "a"]}, "rec")
    )


def test_doctor_gives_a_remedy_for_a_missing_compiler():
    report = output_of("doctor", env=os.environ | {"PATH": ""})
    assert all(subject in report for subject in ("Python", "BLAS", "Vector", "GPU", "no g++", "apt-get install g++"))
