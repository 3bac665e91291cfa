"""No run takes over a folder, or a result, that is not its own."""

import json
import shutil
from dataclasses import replace

import pytest

from diacritizer import DiacritizerError
from diacritizer.identity import Identity
from diacritizer.runs import evaluate, read_settings, train_run
from diacritizer.runs.claiming import claim
from diacritizer.runs.resuming import identity_of
from diacritizer.runs.training import train_sweep
from tests.support import FIXTURES, MARKED, STORED, complaint

HMM = read_settings(FIXTURES / "hmm.toml")[""]
SWEEP = {"a": HMM, "b": replace(HMM, seed=1)}
WORK = {
    "run": lambda folder, resume: train_run(HMM, folder, resume=resume),
    "sweep": lambda folder, resume: train_sweep(SWEEP, folder, "cpu", resume),
    "evaluation": lambda folder, _: evaluate(MARKED, folder, predicted=MARKED),
}
every_kind = pytest.mark.parametrize("work", WORK.values(), ids=WORK)


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@every_kind
@pytest.mark.parametrize("resume", [False, True])
def test_a_folder_that_another_run_holds_is_refused(tmp_path, work, resume):
    with claim(tmp_path), pytest.raises(DiacritizerError, match="Another run is using"):
        work(tmp_path, resume)
    work(tmp_path, resume)


def test_the_lock_holds_against_another_process(tmp_path):
    with claim(tmp_path):
        assert "Another run" in complaint("train", FIXTURES / "hmm.toml", "-o", tmp_path)


@every_kind
@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("name", ["summary.md", "model.hmm.json", "notes.txt"])
def test_a_folder_with_anything_else_is_left_alone(tmp_path, work, resume, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(DiacritizerError, match="another folder"):
        work(tmp_path, resume)
    assert snapshot(tmp_path) == {tmp_path / name: b"{}"}


@every_kind
@pytest.mark.parametrize("resume", [False, True])
def test_another_finished_run_or_stopped_network_is_left_alone(tmp_path, work, resume):
    (tmp_path / "stopped").mkdir()
    shutil.copy(STORED / "checkpoint.npz", tmp_path / "stopped")
    shutil.copytree(STORED / "window", tmp_path / "finished")
    before = snapshot(tmp_path)
    for name in ("stopped", "finished"):
        with pytest.raises(DiacritizerError, match="another folder"):
            work(tmp_path / name, resume)
    assert snapshot(tmp_path) == before


def test_a_sweep_resumes_and_may_grow(tmp_path):
    train_sweep({"a": HMM}, tmp_path, "cpu", False)
    with pytest.raises(DiacritizerError, match="add --resume"):
        train_sweep(SWEEP, tmp_path, "cpu", False)
    assert train_sweep(SWEEP, tmp_path, "cpu", True)[0][1][0] == "2"


def test_resuming_names_the_file_that_changed(tmp_path):
    for name in ("hmm.toml", "marked.txt"):
        shutil.copy(FIXTURES / name, tmp_path)
    settings = read_settings(tmp_path / "hmm.toml")[""]
    train_run(settings, tmp_path / "run")
    (tmp_path / "marked.txt").write_text(MARKED + "بَابٌ\n", "utf-8")
    with pytest.raises(DiacritizerError, match="other data: train/1/marked.txt changed"):
        train_run(settings, tmp_path / "run", resume=True)


@pytest.mark.parametrize("kind", ["network", "window", "hmm"])
def test_a_finished_run_of_format_1_is_still_its_settings_own(kind):
    assert train_run(read_settings(FIXTURES / f"{kind}.toml")[""], STORED / kind, resume=True).name == kind


def test_an_hmm_of_format_1_that_was_stopped_while_scoring_goes_on(tmp_path):
    shutil.copy(STORED / "hmm" / "model.hmm.json", tmp_path)
    with pytest.raises(DiacritizerError, match="seed changed"):
        train_run(replace(HMM, seed=1), tmp_path, resume=True)
    assert train_run(HMM, tmp_path, resume=True).predicted("dev") == (STORED / "hmm" / "dev.predicted.txt").read_text(
        "utf-8"
    )


def test_an_identity_survives_a_new_setting_at_its_default():
    settings = read_settings(FIXTURES / "network.toml")[""]
    stored = Identity(**json.loads(json.dumps(identity_of(settings).as_dict())))
    del stored.settings["training.weight_decay"]
    identity_of(replace(settings, training=replace(settings.training, threads=7))).require_same(stored, "It")
    with pytest.raises(DiacritizerError, match="training.weight_decay changed"):
        identity_of(replace(settings, training=replace(settings.training, weight_decay=0.1))).require_same(stored, "It")


def test_a_run_that_fails_before_any_work_leaves_no_folder(tmp_path):
    with pytest.raises(DiacritizerError, match="hmm.sentences"):
        train_run(replace(HMM, hmm=replace(HMM.hmm, sentences=999)), tmp_path / "new" / "run")
    assert not snapshot(tmp_path)
