import importlib.util
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from diacritizer import DiacritizerError
from diacritizer.neural.checkpoint import load_checkpoint
from diacritizer.neural.examples import Examples
from diacritizer.neural.training import train
from diacritizer.runs import open_run, read_settings, train_run
from tests.support import FIXTURES, MARKED, STORED, complaint, output_of

SETTINGS = FIXTURES / "network.toml"
KILLED_IN_THE_THIRD_EPOCH = """
import os, signal, sys
from diacritizer.neural import training
from diacritizer.runs import read_settings, train_run

save = training.save_checkpoint
def save_then_die(path, position, *arrays):
    save(path, position, *arrays)
    if (len(position.curve), position.batch) == (2, 3):
        os.kill(os.getpid(), signal.SIGKILL)
training.save_checkpoint, training.SECONDS_BETWEEN_CHECKPOINTS = save_then_die, 0
train_run(read_settings(sys.argv[1])[""], sys.argv[2])
"""


def outcome(run):
    return [(epoch["loss"], epoch["dev_error"]) for epoch in run.record["curve"]], run.predicted("dev")


def test_a_killed_run_resumes_to_the_same_result(tmp_path):
    settings = read_settings(SETTINGS)[""]
    whole = train_run(settings, tmp_path / "whole")
    assert whole.record["curve"][-1]["loss"] < 0.7 * whole.record["curve"][0]["loss"]
    assert (
        subprocess.run([sys.executable, "-c", KILLED_IN_THE_THIRD_EPOCH, SETTINGS, tmp_path / "cut"]).returncode == -9
    )
    with pytest.raises(DiacritizerError, match="add --resume"):
        train_run(settings, tmp_path / "cut")
    with pytest.raises(DiacritizerError, match="other settings: seed changed"):
        train_run(replace(settings, seed=1), tmp_path / "cut", resume=True)
    with pytest.raises(DiacritizerError, match="not an HMM"):
        train_run(read_settings(FIXTURES / "hmm.toml")[""], tmp_path / "cut", resume=True)
    output_of("train", SETTINGS, "-o", tmp_path / "cut", "--resume")
    assert outcome(open_run(tmp_path / "cut")) == outcome(whole)
    assert {path.name for path in (tmp_path / "cut").iterdir()} == {"run.json", *whole.record["files"]}


def test_training_stops_when_dev_does_not_improve(tmp_path):
    settings = read_settings(FIXTURES / "window.toml")[""]
    frozen = replace(settings, training=replace(settings.training, learning_rate=0.0, patience=2))
    assert len(train_run(frozen, tmp_path).record["curve"]) == 3


def test_training_in_memory_resumes_only_its_own_checkpoint(tmp_path):
    settings, examples = read_settings(FIXTURES / "window.toml")[""], Examples.from_lines(MARKED.splitlines())

    def curve(dev):
        return train(settings.network, settings.training, 0, examples, {"dev": dev}, tmp_path / "checkpoint.npz").curve

    assert curve(examples) == curve(examples)
    with pytest.raises(DiacritizerError, match="other data: dev changed"):
        curve(Examples.from_lines(MARKED.splitlines()[1:]))


def test_a_checkpoint_of_format_1_resumes(tmp_path):
    shutil.copy(STORED / "checkpoint.npz", tmp_path)
    earlier = load_checkpoint(tmp_path / "checkpoint.npz")[0].curve
    settings = read_settings(SETTINGS)[""]
    for change in ({"learning_rate": 0.01}, {"weight_decay": 0.1}):
        with pytest.raises(DiacritizerError, match="other settings"):
            train_run(replace(settings, training=replace(settings.training, **change)), tmp_path, resume=True)
    curve = train_run(settings, tmp_path, resume=True).record["curve"]
    assert (curve[:2], len(curve)) == (list(earlier), 6)
    assert curve[-1]["loss"] == pytest.approx(open_run(STORED / "network").record["curve"][-1]["loss"], rel=0.05)


def test_a_checkpoint_of_format_2_resumes(tmp_path):
    shutil.copy(FIXTURES / "format-2" / "checkpoint.npz", tmp_path)
    curve = train_run(read_settings(FIXTURES / "whole-words.toml")[""], tmp_path, resume=True).record["curve"]
    stored = open_run(FIXTURES / "format-2" / "whole-words").record["curve"]
    assert curve[:2] == stored[:2] and curve[-1]["loss"] == pytest.approx(stored[-1]["loss"], rel=0.05)


def test_a_cut_checkpoint_is_named(tmp_path):
    (tmp_path / "checkpoint.npz").write_bytes((STORED / "checkpoint.npz").read_bytes()[:999])
    with pytest.raises(DiacritizerError, match="checkpoint.npz is damaged"):
        load_checkpoint(tmp_path / "checkpoint.npz")


@pytest.mark.skipif(bool(importlib.util.find_spec("pygpu")), reason="test_gpu.py covers an environment with pygpu")
def test_a_missing_gpu_is_refused_before_any_work(tmp_path):
    assert "make gpu-env" in complaint("train", SETTINGS, "-o", tmp_path / "run", "--device", "cuda")
    assert not (tmp_path / "run").exists()
