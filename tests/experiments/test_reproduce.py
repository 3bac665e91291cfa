import json
from dataclasses import replace

from diacritizer.runs import read_settings
from experiments import RESULTS
from experiments.papers import HERE, epoch_timing
from experiments.papers.demo import small
from experiments.papers.report import write_report
from experiments.papers.reproduce import paper_settings, reproduce


def tiny(settings):
    settings = small(settings)
    return replace(
        settings,
        data=replace(settings.data, words=(4000, 500, 500)),
        network=replace(settings.network, width=8),
        training=replace(settings.training, epochs=2),
        hmm=settings.hmm and replace(settings.hmm, sentences=settings.hmm.sentences // 20),
    )


def test_the_pipeline_runs_and_then_skips_what_is_done(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(epoch_timing, "BATCHES", 4)
    settings = {name: tiny(one) for name, one in paper_settings().items()}
    findings = reproduce(tmp_path, settings, "cpu", ["fused"], "Only a test.")
    assert (
        0 < findings["gru"]["der_all"] < 52
        and findings["lstm"]["epoch_seconds"] > 0
        and findings["hmm"]["correction_rate"] > 50
    )
    report = (tmp_path / "report.md").read_text()
    assert all(
        part in report
        for part in ("Only a test.", "Table II:", "Table III", "Tables IV and V", "Figure 2", "Table 2", "did not hold")
    )
    capsys.readouterr()
    assert reproduce(tmp_path, settings, "cpu", ["fused"]) == findings
    assert capsys.readouterr().err.count("already finished") == len(settings)


def test_the_committed_report_follows_from_the_committed_figures(tmp_path):
    write_report(tmp_path, json.loads((RESULTS / "papers.json").read_text()), "")
    assert (tmp_path / "report.md").read_text() == (RESULTS / "report.md").read_text()


def test_the_sweep_has_three_seeds_of_two_cells_on_two_corpora():
    assert (
        len({(one.seed, one.network.cell, one.data.corpus) for one in read_settings(HERE / "sweep.toml").values()})
        == 12
    )
