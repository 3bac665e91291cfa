import json
from dataclasses import replace

import pytest

from diacritizer import DiacritizerError
from diacritizer.identity import Identity, flattened
from diacritizer.runs import read_settings
from experiments import RESULTS
from experiments.papers import CELLS, HERE, epoch_timing, sweeps
from experiments.papers.claims import claims
from experiments.papers.demo import small
from experiments.papers.report import write_report
from experiments.papers.reproduce import paper_settings, reproduce


def tiny(settings):
    settings = small(settings)
    return replace(
        settings,
        data=replace(settings.data, words=(4000, 500, 500)),
        network=replace(settings.network, width=8),
        training=replace(settings.training, epochs=2, learning_rate=0.008, precision="float32"),
        hmm=settings.hmm and replace(settings.hmm, sentences=settings.hmm.sentences // 20),
    )


def test_the_pipeline_runs_and_then_skips_what_is_done(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(epoch_timing, "BATCHES", 4)
    monkeypatch.setattr(epoch_timing, "PROCESSES", 2)
    settings = {name: tiny(one) for name, one in paper_settings(seeds=2).items() if "bidirectional_seed" not in name}
    findings = reproduce(tmp_path, settings, "cpu", ["fused"], "Only a test.")
    assert (
        0 < findings["gru"]["seeds"][0]["der_all"] < 52
        and findings["lstm"]["epoch_seconds"] > 0
        and findings["hmm"]["correction_rate"] > 50
    )
    for cell in CELLS:
        first, second = findings[cell]["seeds"]
        assert (first["seed"], second["seed"]) == (0, 1) and first["curve"][0]["loss"] != second["curve"][0]["loss"]
        assert findings[cell]["der_all"] == pytest.approx((first["der_all"] + second["der_all"]) / 2)
    assert [len(one["processes"]) for one in findings["timing"]["fused"]["rounds"]] == [2, 2]
    report = (tmp_path / "report.md").read_text()
    assert all(
        part in report
        for part in ("Only a test.", "Table II:", "Table III", "Tables IV and V", "Figure 2", "Table 2", "did not hold")
    )
    capsys.readouterr()
    assert reproduce(tmp_path, settings, "cpu", ["fused"]) == findings
    assert capsys.readouterr().err.count("already finished") == len(settings)


def committed(name):
    return json.loads((RESULTS / f"{name}.json").read_text())


def test_the_committed_figures_are_of_five_seeds_and_the_present_settings_and_sweeps():
    findings = committed("papers")
    assert all(len(findings[cell]["seeds"]) >= 5 for cell in CELLS)
    for name, one in paper_settings().items():
        Identity(dict(flattened(one.record())), {}).require_same(
            Identity(dict(flattened(findings[name]["settings"])), {}), name
        )
    assert all(findings[name] == committed(name) for name in ("learning_rates", "sweep"))


@pytest.mark.parametrize("name", ["moumen", "bidirectional", "sweep"])
def test_each_cell_has_the_learning_rate_that_was_best_on_dev(name):
    best = {
        run["cell"]: run["learning_rate"]
        for run in sorted(committed("learning_rates"), key=lambda run: -run["der_all"])
    }
    assert all(
        one.training.learning_rate == best[one.network.cell] for one in read_settings(HERE / f"{name}.toml").values()
    )


def test_one_seed_decides_nothing_between_the_cells():
    findings = committed("papers")
    del findings["gru"]["seeds"][1:]
    assert [verdict for claim, _, verdict in claims(findings) if "leads" in claim] == ["undecided"] * 2


def test_the_committed_report_follows_from_the_committed_figures(tmp_path):
    write_report(tmp_path, committed("papers"), "")
    assert (tmp_path / "report.md").read_text() == (RESULTS / "report.md").read_text()


def test_the_sweep_has_three_seeds_of_two_cells_on_two_corpora():
    assert (
        len({(one.seed, one.network.cell, one.data.corpus) for one in read_settings(HERE / "sweep.toml").values()})
        == 12
    )


def test_a_sweep_refuses_another_folder_before_it_trains(tmp_path, monkeypatch):
    monkeypatch.setattr(sweeps, "train_all", lambda *_: pytest.fail("it began to train"))
    (tmp_path / "sweep" / "another-run").mkdir(parents=True)
    with pytest.raises(DiacritizerError, match="not of this sweep"):
        sweeps.main.callback("sweep", tmp_path, "cpu")
